/* Reading and writing .bnet text. */
#include "support/networks.h"

/* The table of "y, RULE", with the names in order of appearance. */
static void assert_table(const char *rule, const char *expected) {
    char text[256], table[256] = "";
    snprintf(text, sizeof text, "y, %s", rule);
    abot_rbn *rbn = network_of_text(text);
    plain_network plain = plain_copy(rbn);
    for (size_t i = 0; i < (size_t)1 << plain.in_degrees[0]; i++)
        table[i] = (char)('0' + plain.entries[i]);
    assert_string_equal(table, expected);
    plain_free(&plain);
    abot_rbn_destroy(rbn);
}

TEST(operators_constants_and_functions_have_their_tables) {
    assert_table("a | b & c", "00011111");
    assert_table("(a | b) & c", "00010101");
    assert_table("!a & b", "0100");
    assert_table("!(a & b)", "1110");
    assert_table("!!a | !!!(!a)", "01");
    assert_table("a & A", "0001");
    assert_table("0", "0");
    assert_table("!FALSE & true & 1", "1");
    assert_table("a & 0 | b", "0101");
    assert_table("all(a, !b, c)", "00000100");
    assert_table("any(a, b & c)", "00011111");
    assert_table("maj(a, b, c)", "00010111");
    assert_table("MAJ(a, b, c, d)", "0000000100010111");
    assert_table("sumgt(a, b, c, 0)", "01111111");
    assert_table("sumlt(a, b, c, 2)", "11101000");
    assert_table("!sumis(a, 1, b, 2)", "1001");
    assert_table("sumlt(a, 300)", "11");
    assert_table("all & maj.1 & 4EBP1 & TGFβ", "0000000000000001");
}

TEST(a_repeated_argument_counts_once_as_in_boolnet) {
    assert_table("sumgt(a, a, b, 1)", "0001");
    assert_table("maj(a, a, b)", "0001");
    assert_table("maj(a, b, a, c, (a), !!a)", "00010111");
    assert_table("sumlt(a, !a, a, b, 2)", "1010");
    assert_table("sumis(a & b, c, all(a, b, a), 1)", "01010110");
    assert_table("sumgt(a & b, b & a, c, 1)", "00000011");
}

TEST(names_without_rules_come_last_and_keep_their_values) {
    abot_rbn *rbn = network_of_text("b, light & a\na, heat\n");
    abot_rbn *spelt_out = network_of_text("b, light & a\na, heat\nlight, light\nheat, heat");
    assert_string_equal(abot_rbn_node_name(rbn, 2), "light");
    assert_same_bytes(save_rbn(rbn), save_rbn(spelt_out));
    abot_rbn_destroy(rbn);
    abot_rbn_destroy(spelt_out);
}

TEST(files_as_people_save_them_give_the_same_network) {
    const char *forms[] = {"targets, factors\na, !b\nb, a | b\n",
                           "\xef\xbb\xbfTargets,Functions\r\na,!b\r\nb,a|b\r\n",
                           "\xef\xbb\xbf"
                           "a, !b\rb, a | b\r",
                           "# A title, with [odd] \"signs\" \xe9\n\n TARGETS ,\tFACTORS # too\n\n"
                           "a ,\t! b # why\n   \n#\nb,\xc2\xa0(a)|((b))\n\n\n",
                           "targets, factors, Probabilities\na, !b, 1\nb, a | b, 1.00,",
                           "targets,factors,,\n,,,\na,!b,,\ntargets,factors\nb,a|b,,"};
    abot_rbn *clean = network_of_text("a, !b\nb, a | b"), *rbn;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_text("model.bnet", forms[i]);
        assert_ok(abot_rbn_read_bnet("model.bnet", &rbn, &error));
        assert_same_bytes(save_rbn(rbn), save_rbn(clean));
        abot_rbn_destroy(rbn);
    }
    abot_rbn_destroy(clean);
}

static void assert_text_refused(const char *text, abot_status status, const char *words) {
    abot_rbn *rbn;
    assert_refused(abot_rbn_parse_bnet(text, strlen(text), &rbn, &error), status, words);
    assert_null(rbn);
    assert_int_equal(abot_rbn_parse_bnet(text, strlen(text), &rbn, NULL), status);
}

TEST(a_fault_gets_its_line_column_and_cause) {
    const char *faults[][2] = {
        {"a, b\r\n\r\n  a, c",
         "line 3, column 3: the node already has a rule on line 1 (got \"a\")"},
        {"a, b &", "line 1, column 7: the rule ends where it needs a name"},
        {"a,", "line 1, column 3: the rule ends where"},
        {"a, (b | c # )", "line 1, column 11: the rule ends with a parenthesis still open"},
        {"a, b)", "line 1, column 5: the rule closes a parenthesis that is not open"},
        {"a, (b c)", "column 7: the rule needs &, | or a closing parenthesis"},
        {"αβ, b AND c", "column 7: the rule needs & or | here (got \"AND\")"},
        {"a, b && c", "column 7: the rule needs a name, 0, 1, ! or ( here (got \"&\")"},
        {"a, 2", "column 4: the rule needs a name"},
        {"a, ¬b", "column 4: this character is neither"},
        {"NF-kB, b", "column 3: this character is neither"},
        {"a, caf\xe9", "column 7: the text is not UTF-8"},
        {"\"a\",\"b\"", "column 1: quotation marks"},
        {"\x1b[1ma, b", "column 1: a control character"},
        {"Model, v2\ntargets, factors\na, b", "line 2, column 1: the header must come before"},
        {"a*= not b", "column 1: the line is in BooleanNet's format"},
        {"a = b = True", "BooleanNet"},
        {"# Ranks\n1: a* = b", "line 2, column 1: the line is in BooleanNet's"},
        {"a; b", "column 2: the line needs a comma"},
        {"My model\na, b", "line 1, column 4: the line needs a comma after the node's name, or #"},
        {"true, b", "column 1: the line must start with a node's name"},
        {"a, not(b)", "column 4: the function is none of all, any"},
        {"a, sumgt(b, c)", "column 14: the sum needs a whole number"},
        {"a, b, why", "column 7: the rule has a third column"},
        {"targets, factors\n# none\n", "has no rules"},
        {"", "has no rules"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_text_refused(faults[i][0], ABOT_ERROR_FORMAT, faults[i][1]);

    const char *unsupported[][2] = {{"a, b, 10", "column 7: probabilistic"},
                                    {"a, b, 1.01", "probabilistic"},
                                    {"a, b, 0.5\na, c, 0.5", "line 1, column 7: probabilistic"},
                                    {"a, b[-2]", "column 5: temporal"},
                                    {"a, all[t=-3..-1](b[t])", "column 7: temporal"},
                                    {"a, b & timegt(5)", "column 8: temporal"}};
    for (size_t i = 0; i < COUNT_OF(unsupported); i++)
        assert_text_refused(unsupported[i][0], ABOT_ERROR_UNSUPPORTED, unsupported[i][1]);
}

TEST(a_misspelt_header_is_not_taken_for_a_rule) {
    const char *headers[] = {"target, factors", "Targets,Function", "NODES, RULES", "gene, rule,,"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        char text[64];
        snprintf(text, sizeof text, "# A title\n %s\na, !b\nb, a", headers[i]);
        assert_text_refused(text, ABOT_ERROR_FORMAT, "line 2, column 2: the line looks like a");
    }
    const char *rules[] = {"targets, factors\ntarget, factor",
                           "target, factor\nfactor, 1",
                           "target, factor\na, target",
                           "target, factor\na, factor",
                           "target, factor & a",
                           "target, s",
                           "a, 1\ntarget, factor"};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        abot_rbn_destroy(network_of_text(rules[i]));
}

TEST(a_file_that_cannot_be_read_is_named) {
    abot_rbn *rbn;
    write_file("wide.bnet", "\xff\xfex\0,\0y\0", 8);
    assert_refused(abot_rbn_read_bnet("wide.bnet", &rbn, &error), ABOT_ERROR_FORMAT,
                   "wide.bnet: the text is binary or UTF-16");
    assert_refused(abot_rbn_read_bnet("absent.bnet", &rbn, &error), ABOT_ERROR_SYSTEM,
                   "absent.bnet: the file cannot be opened");
    assert_refused(abot_rbn_read_bnet(".", &rbn, &error), ABOT_ERROR_SYSTEM, "cannot be read");
}

static const char *rule_of_inputs(int count) {
    static char text[512];
    int length = sprintf(text, "hub, x0");
    for (int i = 1; i < count; i++)
        length += sprintf(text + length, " & x%d", i);
    return text;
}

TEST(a_rule_of_24_inputs_is_still_a_table) {
    abot_rbn *wide = network_of_text(rule_of_inputs(24));
    double sensitivity;
    assert_ok(abot_rbn_sensitivity(wide, &sensitivity, &error));
    assert_near(sensitivity, (24 + 24 * 0x1p-23) / 25, 1e-15);
    abot_rbn_destroy(wide);
}

TEST(rules_are_written_plainly) {
    const char *text = "targets, factors\na, b & !c\nb, !a | c\nc, a & (b | d) | !a & !b\nd, 0\n";
    abot_rbn *rbn = network_of_text(text);
    assert_ok(abot_rbn_write_bnet(rbn, "plain.bnet", &error));
    bytes written = read_file("plain.bnet");
    assert_string_equal((char *)written.data, text);
    free(written.data);
    abot_rbn_destroy(rbn);
}

TEST(any_table_survives_writing_and_reading) {
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (uint32_t k = 0; k <= 12; k++) {
        abot_rbn *copy, *rbn = k % 2 ? network_from(network_options(k < 6 ? 3000 : 14, k, 0.7, k))
                                     : ragged_network(k < 6 ? 3000 : 14, k, ABOT_ISA_AUTO, k);
        assert_ok(abot_rbn_write_bnet(rbn, "random.bnet", &error));
        assert_ok(abot_rbn_read_bnet("random.bnet", &copy, &error));
        plain_network plain = plain_copy(rbn);
        abot_rbn_state *running = state_for(copy, 0, 0);
        for (uint32_t i = 0; i < 16U << k; i++) {
            scramble(running, &plain, &random);
            plain_step(&plain);
            assert_ok(abot_rbn_state_step(running, 1, &error));
            assert_same_values(running, &plain);
        }
        plain_free(&plain);
        abot_rbn_state_destroy(running);
        abot_rbn_destroy(rbn);
        abot_rbn_destroy(copy);
    }
}

TEST(a_name_that_would_not_come_back_is_not_written) {
    const char *names[] = {"a b", " b", "b\nc, 1", "b#", "!b", "1", "True", "targets", "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        abot_rbn_tables tables = {sizeof tables,
                                  2,
                                  .entry_count = 2,
                                  .in_degrees = (uint32_t[]){0, 0},
                                  .entries = (uint8_t[]){0, 1},
                                  .names = (const char *[]){"a", names[i]}};
        abot_rbn *rbn;
        assert_ok(abot_rbn_create_from_tables(&tables, &rbn, &error));
        assert_refused(abot_rbn_write_bnet(rbn, "never.bnet", &error), ABOT_ERROR_ARGUMENT,
                       "names[1]");
        assert_null(fopen("never.bnet", "r"));
        abot_rbn_destroy(rbn);
    }
}

TEST(mangled_text_is_read_or_refused_with_its_place) {
    const char model[] = "targets, factors\na, !(b | c) & maj(a, β, 1)\nb, sumis(a, c, 1) # x\n";
    const char signs[] = "ab01,,()!&|#[\n\r .\xc2\xef";
    abot_random random;
    abot_random_init(&random, 2, 0);
    int read = 0;
    for (int i = 0; i < 20000; i++) {
        uint32_t size = 1 + abot_random_below(&random, sizeof model - 1);
        char *text = memcpy(malloc(size), model, size);
        for (int edit = 0; edit < i % 4; edit++)
            text[abot_random_below(&random, size)] =
                signs[abot_random_below(&random, sizeof signs - 1)];
        abot_rbn *rbn;
        if (abot_rbn_parse_bnet(text, size, &rbn, &error) == ABOT_OK)
            read++;
        else
            assert_true((error.line && error.column) || strstr(error.problem, "no rules"));
        abot_rbn_destroy(rbn);
        free(text);
    }
    assert_in_range(read, 1000, 19000);
}

RUN_TESTS(T(a_repeated_argument_counts_once_as_in_boolnet),
          T(operators_constants_and_functions_have_their_tables),
          T(names_without_rules_come_last_and_keep_their_values),
          T(files_as_people_save_them_give_the_same_network),
          T(a_fault_gets_its_line_column_and_cause), T(a_misspelt_header_is_not_taken_for_a_rule),
          T(a_file_that_cannot_be_read_is_named), T(a_rule_of_24_inputs_is_still_a_table),
          T(rules_are_written_plainly), T(any_table_survives_writing_and_reading),
          T(a_name_that_would_not_come_back_is_not_written),
          T(mangled_text_is_read_or_refused_with_its_place))
