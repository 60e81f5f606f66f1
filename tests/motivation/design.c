/* Bad designs and bad input are refused, with the cause. */
#include "helpers.h"

#define REFUSED_AS(status, change, words)                                                          \
    do {                                                                                           \
        robot r;                                                                                   \
        describe(&r);                                                                              \
        r.change;                                                                                  \
        abot_motivation *m = (abot_motivation *)&r;                                                \
        assert_refused(abot_motivation_create(&r.design, &m, &error), status, words);              \
        assert_null(m);                                                                            \
    } while (0)
#define REFUSED(change, words) REFUSED_AS(ABOT_ERROR_ARGUMENT, change, words)

TEST(faults_of_naming_are_refused_by_name) {
    REFUSED(variables[2].name = "fur", "variables[2] has a duplicate name (got \"fur\")");
    REFUSED(motives[1].name = "feed", "motives[1] has a duplicate name (got \"feed\")");
    REFUSED(behaviours[4].name = "eat", "behaviours[4] has a duplicate name (got \"eat\")");
    REFUSED(conditions[1] = "food", "conditions[1] has a duplicate name (got \"food\")");
    REFUSED(actuators[0] = "mouth", "actuators[1] has a duplicate name (got \"mouth\")");
    REFUSED(motives[1].variable = "fu", "motives[1] names an unknown variable (got \"fu\")");
    REFUSED(motives[1].variable = NULL, "motives[1] names an unknown variable");
    REFUSED(behaviours[0].motive = "feeds", "unknown motive (got \"feeds\")");
    REFUSED(behaviours[0].preconditions = "food, !pots", "unknown condition (got \"pots\")");
    REFUSED(behaviours[0].preconditions = "food, !food", "a condition twice (got \"food\")");
    REFUSED(behaviours[0].actuators = "wheels mouth", "unknown actuator (got \"wheels mouth\")");
    REFUSED(behaviours[0].actuators = "wheels,,mouth", "unknown actuator");
    REFUSED(variables[0].name = NULL, "variables[0] has no name");
    REFUSED(conditions[0] = "a,b", "comma");
    REFUSED(conditions[0] = "!a", "begins with");
    REFUSED(conditions[0] = "a ", "space");
    char long_name[ABOT_MOTIVATION_MAX_NAME + 2] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    REFUSED(conditions[0] = long_name, "over 255 bytes");
}

TEST(faults_of_numbers_are_refused_by_name) {
    REFUSED(variables[1].high = 0, "variables[1] has an empty range (got \"fur\")");
    REFUSED(variables[1].low = 2000, "has an empty range (got \"fur\")");
    REFUSED(variables[1].drift = NAN, "drift of variables[1] must be finite in \"fur\" (got nan)");
    REFUSED(variables[1].target = 1e31, "within -1e30 and 1e30");
    REFUSED(variables[1].ideal = 1001, "ideal");
    REFUSED(variables[0].initial = 0, "initial value that is fatal");
    REFUSED(variables[2].upper_limit = NAN, "fatal limit outside its range (got \"heat\")");
    REFUSED(variables[1].lower_limit = 5, "`fatal` does not name");
    REFUSED(variables[1].fatal = 4, "named values");
    REFUSED(motives[2].weight = 0, "weight of motives[2] must be positive in \"cool\" (got 0)");
    REFUSED(motives[2].alpha = -1, "alpha");
    REFUSED(motives[2].max_cue = INFINITY, "max_cue");
    REFUSED(motives[2].need = 2, "need");
    REFUSED(behaviours[1].kind = 2, "in \"eat\" (got 2)");
    REFUSED(thresholds[1] = 300, "thresholds[1] must be from 0 to 1");
}

TEST(faults_of_shape_are_refused) {
    REFUSED(design.struct_size = 0, "struct_size");
    REFUSED(motives[1].struct_size = 0, "motives[1] must have its struct_size set");
    REFUSED(motives[2].struct_size = 800, "their sizeof as their stride");
    REFUSED(design.variable_stride = 0, "stride");
    REFUSED(design.motive_count = 0, "minimum");
    REFUSED(design.behaviours = NULL, "NULL");
    REFUSED(design.conditions = NULL, "NULL");
    REFUSED_AS(ABOT_ERROR_LIMIT, design.behaviour_count = 1025, "expected 1024");
    REFUSED_AS(ABOT_ERROR_LIMIT, design.actuator_count = 65, "expected 64");
    REFUSED_AS(ABOT_ERROR_UNSUPPORTED, variables[0].pointer_padding = "", "padding");
}

TEST(a_refused_call_changes_nothing) {
    abot_motivation *m = usual_robot();
    step(m, true, false);
    bytes before = save(m);
    const abot_status bad = ABOT_ERROR_ARGUMENT;
    float cues[3] = {0};
    uint8_t flags[2] = {0}, out[5];
    assert_refused(abot_motivation_step(m, 0, cues, 3, flags, 2, out, 5, &error), bad, "seconds");
    assert_refused(abot_motivation_step(m, NAN, cues, 3, flags, 2, out, 5, &error), bad, "finite");
    assert_refused(abot_motivation_step(m, 1, cues, 2, flags, 2, out, 5, &error), bad, "cues");
    assert_refused(abot_motivation_step(m, 1, cues, 3, NULL, 2, out, 5, &error), bad, "NULL");
    assert_refused(abot_motivation_step(m, 1, cues, 3, flags, 2, out, 4, &error), bad, "running");
    assert_refused(abot_motivation_step(m, 1, cues, 3, (uint8_t[]){0, 2}, 2, out, 5, &error), bad,
                   "conditions[1]");
    const float bad_cues[] = {NAN, -1, 1.5f};
    for (size_t i = 0; i < COUNT_OF(bad_cues); i++) {
        cues[2] = bad_cues[i];
        assert_refused(abot_motivation_step(m, 1, cues, 3, flags, 2, out, 5, &error), bad,
                       "cues[2]");
    }
    assert_refused(abot_motivation_add(m, 3, 1, &error), bad, "variable is past the last");
    assert_refused(abot_motivation_add(m, 0, NAN, &error), bad, "amount");
    assert_refused(abot_motivation_set_value(m, 0, INFINITY, &error), bad, "value");
    assert_refused(abot_motivation_set_target(m, 0, NAN, &error), bad, "target");
    assert_refused(abot_motivation_set_alpha(m, 0, -1, &error), bad, "alpha");
    assert_refused(abot_motivation_set_alpha(m, 3, 1, &error), bad, "motive");
    assert_refused(abot_motivation_explain(m, 5, NULL, &error), bad, "behaviour");
    assert_refused(abot_motivation_check(m, 0, 3, NULL, &error), bad, "victim");
    assert_same_bytes(before, save(m));
    abot_motivation_destroy(m);
}

RUN_TESTS(T(faults_of_naming_are_refused_by_name), T(faults_of_numbers_are_refused_by_name),
          T(faults_of_shape_are_refused), T(a_refused_call_changes_nothing))
