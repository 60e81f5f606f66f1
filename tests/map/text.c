#include "support/support.h"

#include <locale.h>

static abot_status read_from(const char *text, abot_layout layout, abot_map **map) {
    write_text("map.dat", text);
    return abot_map_read_text("map.dat", layout, 2, map, &error);
}

/* Each of the texts that this is given holds the same two rows. */
static void assert_reads(const char *text, abot_layout layout) {
    abot_map *map;
    assert_ok(read_from(text, layout, &map));
    abot_rows rows = rows_of(map);
    assert_int_equal(rows.count, 2);
    assert_int_equal(space_of(map).parameter_count, 1);
    assert_memory_equal(rows.descriptors, ((double[]){0.1, 0.2, 0.3, 1}), 4 * sizeof(double));
    assert_memory_equal(rows.scores, ((double[]){1.5, -2}), 2 * sizeof(double));
    assert_memory_equal(rows.parameters, ((double[]){7, 0.008}), 2 * sizeof(double));
    abot_map_destroy(map);
}

static void assert_unreadable(const char *text, const char *words) {
    abot_map *map;
    assert_refused(read_from(text, ABOT_LAYOUT_NATURE, &map), ABOT_ERROR_FORMAT, words);
    assert_null(map);
    assert_int_equal(abot_map_read_text("map.dat", ABOT_LAYOUT_NATURE, 2, &map, NULL),
                     ABOT_ERROR_FORMAT);
}

TEST(each_layout_has_its_own_order) {
    assert_reads("0.1 0.2    1.5    7 \n0.3 1    -2    0.008 \n", ABOT_LAYOUT_NATURE);
    assert_reads("12    0.1 0.2  1.5 7 \n40    0.3 1  -2 0.008 \n", ABOT_LAYOUT_SFERES2);
    assert_reads("1.5 9 9 0.1 0.2 7 \n-2 9 9 0.3 1 0.008 \n", ABOT_LAYOUT_PYMAP_ELITES);
    assert_reads("1.5 0.1 0.2 7 \n-2 0.3 1 0.008 \n", ABOT_LAYOUT_PYITE);
}

TEST(files_as_people_save_them_give_the_same_map) {
    const char *const texts[] = {
        "0.1 0.2 1.5 7\r\n0.3 1 -2 8E-3\r\n",
        "0.1 0.2 1.5 7\r0.3 1 -2 .008\r",
        "0.1 0.2 1.5 7\n0.3 1 -2 0.008",
        "\357\273\2770.1\t0.2\t1.5\t7\n0.3\t1\t-2\t0.008\n",
        "\n  0.1 0.2 +1.5 7 # the best\n \t\n\n# a note\n0.3 1 -2 0.008\n\n",
        "Map of 2024, run 3\n\nd0 d1 score p0\n0.1 0.2 1.5 7\n0.3 1 -2 0.008\n",
        "0.1,0.2,1.5,7\n,,,\n0.3,1,-2,0.008,\n",
        "0.1, 0.2, 1.5, 7\n0.3, 1, -2, 0.008\n",
        "\"0.1\",\"0.2\",\"1.5\",\"7\"\n\"0.3\",\"1\",\"-2\",\"0.008\"\n",
        "Version 1.5;;;\n0,1;0,2;1,5;7\n0,3;1;-2;0,008\n",
        "0,1 0,2 1,5 7\n0,3 1 -2 0,008\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_reads(texts[i], ABOT_LAYOUT_NATURE);
}

TEST(a_missing_empty_or_cut_off_file_gets_its_path_and_line) {
    abot_map *map;
    assert_refused(abot_map_read_text("absent.dat", ABOT_LAYOUT_NATURE, 2, &map, &error),
                   ABOT_ERROR_SYSTEM, "absent.dat: the file cannot be opened: No such file");
    assert_unreadable("", "map.dat: line 1: the file ends with no row of numbers");
    assert_unreadable("1 2 3 4 \n\n5 6 7", "map.dat: line 3: the row is cut off");
    assert_unreadable("1 2 3 4.25 \n5 6 7 8.2", "map.dat: line 2: the row seems cut off");
    assert_unreadable("1 2 3", "map.dat: line 1: the row seems cut off");
}

TEST(a_bad_value_gets_its_line_and_column) {
    assert_unreadable("1 2 3 4\n5 6x 7 8\n",
                      "line 2, column 2: the value is not a number (got \"6x\")");
    assert_unreadable("l 2 3 4\n5 6 7 8\n", "line 1, column 1: the value is not a number");
    assert_unreadable("1 2 3 4\nnan 6 7 8\n", "line 2, column 1: the value must be finite");
    assert_unreadable("1 2 3 1e999\n", "line 1, column 4: the value must be finite");
    assert_unreadable("1,2,3,4\n5,,7,8\n", "line 2, column 2: the value is missing");
    assert_unreadable("1\t2\t\t4\t5\n", "line 1, column 3: the value is missing");
    assert_unreadable("0,1;0,2;1 250,5;7\n", "line 1, column 3: the value is not a number");
    assert_unreadable("#DIV/0!,2,3,4\n5,6,7,8\n", "line 1, column 1: the value is not a number");
    assert_unreadable("about 1,2,3,4\n5,6,7,8\n", "line 1, column 1: the value is not a number");
    assert_unreadable("1 2 NA NA\n5 6 7 8\n", "line 1, column 3: the value is not a number");
    assert_unreadable("0,1,2,3\n5,6,7,8\n", "line 1: the row may be the columns' numbers");
    assert_unreadable("1 2 3 4\n5 6 7 8 9\n", "line 2: the row differs from the first row");
    assert_unreadable("1 2\n", "too few numbers for this layout");
}

TEST(a_comma_that_may_mark_thousands_is_not_guessed) {
    assert_unreadable("1 2 3 4\n5 6 1,250 8\n", "line 2, column 3: the value may hold a decimal");
    assert_unreadable("0,5 2 3 4\n5 6.5 7 8\n", "line 1, column 1: the value may hold a decimal");
}

TEST(other_kinds_of_file_are_named) {
    abot_map *map;
    write_file("wide",
               "\xff\xfe"
               "1\0 \0",
               6);
    assert_refused(abot_map_read_text("wide", ABOT_LAYOUT_NATURE, 2, &map, &error),
                   ABOT_ERROR_FORMAT, "UTF-16");
    assert_refused(read_from("0.1 0.2 1.5 7\n", ABOT_LAYOUT_SFERES2, &map), ABOT_ERROR_FORMAT,
                   "is the layout right?");
    assert_refused(read_from("1 2 3 4\n", (abot_layout)0, &map), ABOT_ERROR_ARGUMENT, "layout");
}

TEST(written_text_reads_back_to_the_bit) {
    for (abot_layout layout = ABOT_LAYOUT_NATURE; layout <= ABOT_LAYOUT_PYITE; layout++) {
        abot_map *map = random_map(200, 3, layout), *read;
        assert_ok(abot_map_write_text(map, "out.dat", layout, &error));
        assert_ok(abot_map_read_text("out.dat", layout, 3, &read, &error));
        assert_same_bytes(save_map(read), save_map(map));
        abot_map_destroy(map);
        abot_map_destroy(read);
    }
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        skip();
    assert_reads("0.1 0.2 1.5 7\n0.3 1 -2 0.008\n", ABOT_LAYOUT_NATURE);
    abot_map *map = line_map((const double[]){0.35}, (const double[]){-1.5}, 1);
    assert_ok(abot_map_write_text(map, "out.dat", ABOT_LAYOUT_NATURE, &error));
    char hosts[8];
    snprintf(hosts, sizeof hosts, "%.1f", 0.5);
    setlocale(LC_ALL, "C");

    assert_string_equal(hosts, "0,5");
    bytes written = read_file("out.dat");
    assert_string_equal((char *)written.data, "0.35 -1.5 \n");
    free(written.data);
    abot_map_destroy(map);
}

TEST(the_nature_authors_map_has_its_published_figures) {
    abot_map *map;
    assert_ok(abot_map_read_text(outside_file("maps/nature_hexapod.dat"), ABOT_LAYOUT_NATURE, 6,
                                 &map, &error));
    abot_rows rows = rows_of(map);
    assert_int_equal(rows.count, 13161);
    assert_int_equal(space_of(map).parameter_count, 36);
    double sum = 0, best = -INFINITY, worst = INFINITY;
    for (size_t i = 0; i < rows.count; i++) {
        sum += rows.scores[i];
        best = fmax(best, rows.scores[i]);
        worst = fmin(worst, rows.scores[i]);
    }
    assert_same(best, 2.13);
    assert_same(worst, -0.43);
    assert_near(sum / rows.count, 1.24237, 5e-6);
    abot_map_destroy(map);
}

TEST(a_pymap_elites_archive_without_parameters_opens) {
    abot_map *map;
    assert_ok(abot_map_read_text(outside_file("maps/pymap_elites_archive_10000.dat"),
                                 ABOT_LAYOUT_PYMAP_ELITES, 2, &map, &error));
    assert_int_equal(rows_of(map).count, 1833);
    assert_int_equal(space_of(map).parameter_count, 0);
    assert_same(rows_of(map).scores[1], 2.9967689519818124);
    assert_same(rows_of(map).descriptors[2], -1.413685638558087);
    abot_map_destroy(map);
}

TEST(blanks_that_line_up_columns_are_ignored) {
    assert_reads("0.1 ; 0.2 ; 1.5 ; 7\n0.3 ; 1   ; -2  ; 0.008\n", ABOT_LAYOUT_NATURE);
}

RUN_TESTS(T(each_layout_has_its_own_order), T(files_as_people_save_them_give_the_same_map),
          T(a_missing_empty_or_cut_off_file_gets_its_path_and_line),
          T(a_bad_value_gets_its_line_and_column),
          T(a_comma_that_may_mark_thousands_is_not_guessed), T(other_kinds_of_file_are_named),
          T(written_text_reads_back_to_the_bit), T(a_locale_with_a_decimal_comma_changes_nothing),
          T(the_nature_authors_map_has_its_published_figures),
          T(a_pymap_elites_archive_without_parameters_opens),
          T(blanks_that_line_up_columns_are_ignored))
