/* The organism of examples/hormone_gait moves as the same body does in MuJoCo. */
#include "common/mujoco_model.h"
#include "hormone_gait/hormone_gait.h"

#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    ROOT_JOINTS = 3 /* along, up and pitch */
};

static mjModel *model_of(size_t modules, double timestep) {
    FILE *xml = begin_model();
    fprintf(xml,
            "<mujoco><option timestep='%.17g' tolerance='0' iterations='20'/><default>"
            "<geom type='capsule' size='0.02' friction='0.8' contype='0' conaffinity='1'/>"
            "</default><worldbody>"
            "<geom type='plane' size='0 0 1' contype='1' conaffinity='0'/><body pos='0 0 0.02'>"
            "<joint type='slide' axis='1 0 0'/><joint type='slide' axis='0 0 1'/>"
            "<joint axis='0 1 0'/>",
            timestep);
    for (size_t link = 0; link <= modules; link++) {
        double length = link == 0 || link == modules ? 0.05 : 0.1;
        fprintf(xml, "<geom fromto='0 0 0 %g 0 0' mass='%g'/>", length, 2 * length);
        if (link > 0)
            fputs("<site pos='0.05 0 0'/>", xml);
        if (link < modules)
            fprintf(xml,
                    "<body pos='%g 0 0'>"
                    "<joint name='%zu' axis='0 1 0' damping='0.1' armature='0.005'/>",
                    length, link);
    }
    for (size_t link = 0; link <= modules; link++)
        fputs("</body>", xml);
    fputs("</worldbody><actuator>", xml);
    for (size_t module = 0; module < modules; module++)
        fprintf(xml, "<position joint='%zu' kp='2'/>", module);
    fputs("</actuator></mujoco>", xml);
    return finish_model(xml);
}

/* Servos of ±90°, at up to 90° a second. */
static void move_twin(const mjModel *model, mjData *data, const float *commands) {
    const double most = M_PI_2 * model->opt.timestep;
    for (long step = 0; step < lround(STEP_SECONDS / model->opt.timestep); step++) {
        for (int i = 0; i < model->nu; i++)
            data->ctrl[i] += fmin(fmax(commands[i] * M_PI_2 - data->ctrl[i], -most), most);
        mj_step(model, data);
    }
}

static void assert_alike(const organism *body, const mjData *data, double tolerance) {
    float readings[MAX_MODULES];
    organism_sense(body, readings);
    for (size_t i = 0; i < body->modules; i++) {
        double reading = fmin(fmax((data->site_xpos[3 * i + 2] - 0.02) / 0.05, 0), 1);
        assert_true(fabs(readings[i] - reading) < tolerance);
        assert_true(fabs(chain_hinge(&body->chain, i) - data->qpos[ROOT_JOINTS + i]) < tolerance);
    }
    double length = 0.1 * (double)body->modules;
    double position = (data->subtree_com[3] - length / 2) / (length + 0.04);
    assert_true(fabs(organism_position(body) - position) < tolerance);
}

static void test_random_waves_move_it_as_in_mujoco(void **state) {
    (void)state;
    static const size_t sizes[] = {2, 3, 5, MAX_MODULES};
    abot_random random;
    abot_random_init(&random, 1, 0);
    for (const size_t *modules = sizes; modules < sizes + COUNT_OF(sizes); modules++) {
        mjModel *model = model_of(*modules, flat_organism(*modules).chain.timestep);
        mjData *data = mj_makeData(model);
        double farthest = 0;
        for (size_t wave = 0; wave < 32 / *modules; wave++) {
            organism body = flat_organism(*modules);
            mj_resetData(model, data);
            /* Whether a body that only just touches is in contact would be left to rounding. */
            body.chain.position[1] += data->qpos[1] = 1e-4;
            double lag = 2 * M_PI * abot_random_uniform(&random);
            double height = abot_random_uniform(&random), rate = abot_random_uniform(&random);
            for (int step = 0; step < 30; step++) {
                float commands[MAX_MODULES] = {0};
                for (size_t i = 0; i < *modules; i++)
                    commands[i] = (float)(height * sin(rate * step + lag * (double)i));
                organism_move(&body, commands);
                move_twin(model, data, commands);
                assert_alike(&body, data, 1e-6);
            }
            farthest = fmax(farthest, fabs(organism_position(&body)));
        }
        assert_true(farthest > 0.002);
        mj_deleteData(data);
        mj_deleteModel(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_waves_move_it_as_in_mujoco)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
