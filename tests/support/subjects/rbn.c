/* Boolean networks, their states, and the controllers that run on them. */
#include "support/networks.h"
#include "support/samples.h"
#include "support/subjects.h"

enum {
    NODES = 6,       /* of sample_rbn() */
    MOST_NODES = 256 /* in a network that is worth the time */
};

static abot_rbn *random_network(void) {
    abot_rbn_options o;
    CALL_PLAIN(abot_rbn_options_init, &o, sizeof o);
    o.node_count = 8;
    CALL(abot_rbn_critical_bias, wild(3U), wild(&o.bias));
    SPOIL_FIELDS(o, node_count, isa);
    o.node_count = o.node_count == 65536 ? 8 : o.node_count;
    o.seed = wild((uint64_t)any_below(1000));
    SPOIL_FIELDS(o, bias, output_bias);
    abot_rbn *rbn = NULL, *placed;
    size_t size = 0;
    CALL(abot_rbn_size, wild(&o), wild(&size));
    CALL_IN_PLACE(abot_rbn_init, size, &o, wild(&placed));
    CALL_ALLOCATING(abot_rbn_create, wild(&o), wild(&rbn));
    return rbn;
}

static abot_rbn *spelt_out_network(void) {
    uint32_t in_degrees[] = {2, 0, 1}, inputs[] = {1, 2, 0};
    uint8_t entries[] = {0, 1, 1, 0, 1, 1, 0};
    SPOIL(in_degrees, 3);
    SPOIL(inputs, 3);
    SPOIL(entries, 7);
    const char *names[] = {"a", wild(&*"b"), "c"};
    abot_rbn_tables t = {
        sizeof t,      3,          wild(0), wild(0U), 3, 7, wild(in_degrees), wild(inputs),
        wild(entries), wild(names)};
    abot_rbn *rbn = NULL, *placed;
    size_t size = 0;
    CALL(abot_rbn_size_from_tables, wild(&t), wild(&size));
    CALL_IN_PLACE(abot_rbn_init_from_tables, size, &t, wild(&placed));
    CALL_ALLOCATING(abot_rbn_create_from_tables, wild(&t), wild(&rbn));
    return rbn;
}

static void *make_rbn(const void *borrowed) {
    (void)borrowed;
    const char text[] = "a, maj(a, b, c) | !(d & e)\nb, sumgt(a, c, 1)\nc, 1";
    const char wide[] = "a, sumgt(a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,w, 3) | !(x & y)";
    const uint32_t count = 4;
    abot_rbn *made[] = {random_network(), spelt_out_network(), NULL, NULL};
    CALL_ALLOCATING(abot_rbn_parse_bnet, wild(text), wild_length(sizeof text - 1) % sizeof text,
                    wild(&made[2]));
    CALL_ALLOCATING(abot_rbn_parse_bnet, wide, sizeof wide - 1, &made[3]);
    uint32_t kept = any_below(count);
    for (uint32_t i = 1; i < count; i++)
        abot_rbn_destroy(made[(kept + i) % count]);
    return made[kept];
}

static void find_attractors(const abot_rbn *rbn) {
    abot_rbn_attractors *attractors = NULL;
    CALL_ALLOCATING(abot_rbn_attractors_create, wild(rbn), NULL, NULL, wild(&attractors));
    uint32_t count = CALL_PLAIN(abot_rbn_attractors_count, attractors);
    CALL(abot_rbn_attractors_get, attractors, wild(count - 1), wild(&SIZED(abot_rbn_attractor)));
    CALL_PLAIN(abot_rbn_attractors_destroy, attractors);
}

static void solve(const abot_rbn *rbn) {
    abot_rbn_attractors *attractors = NULL;
    if (has_solver())
        CALL_ALLOCATING(abot_rbn_attractors_solve, wild(rbn), wild(1024U), NULL, NULL,
                        wild(&attractors));
    else if (conditions.on_success) /* in this build it can only refuse */
        conditions.on_success("abot_rbn_attractors_solve");
    abot_rbn_attractors_destroy(attractors);
}

static void analyse(const abot_rbn *rbn, abot_rbn_info info) {
    CALL(abot_rbn_get_tables, wild(rbn), wild((uint32_t[MOST_NODES]){0}),
         wild_length(info.node_count), wild((uint32_t[4096]){0}), wild_length(info.input_count),
         wild((uint8_t[4096]){0}), wild_length(info.entry_count));
    double sensitivity = 0, distances[MOST_NODES + 1] = {0};
    CALL(abot_rbn_sensitivity, wild(rbn), wild(&sensitivity));
    CALL_ALLOCATING(abot_rbn_derrida, wild(rbn), wild(distances), wild_length(2));
    assert_within(sensitivity, 0, ABOT_RBN_MAX_IN_DEGREE);
    assert_within(distances[1], 0, ABOT_RBN_MAX_IN_DEGREE);
    if (info.node_count <= 10) {
        find_attractors(rbn);
        solve(rbn);
    }
}

static void look_at_rbn(const void *rbn, const void *borrowed) {
    (void)borrowed;
    CALL(abot_rbn_get_info, wild(rbn), wild(&SIZED(abot_rbn_info)));
    CALL_PLAIN(abot_rbn_node_name, wild(rbn), wild(0U));
    abot_rbn_info info = info_of(rbn);
    if (info.node_count > MOST_NODES || info.entry_count > 4096)
        return;
    if (info.max_in_degree <= ABOT_RBN_MAX_IN_DEGREE)
        analyse(rbn, info);
    abot_rbn *again = NULL;
    if (CALL_ALLOCATING(abot_rbn_write_bnet, wild(rbn), wild(conditions.path)))
        CALL_ALLOCATING(abot_rbn_read_bnet, wild(conditions.path), wild(&again));
    abot_rbn_destroy(again);
    remove(conditions.path);
    abot_rbn_state *running = state_for(rbn, 0, 0);
    CALL(abot_rbn_state_step, running, 3);
    abot_rbn_state_destroy(running);
}

DEFINE_SNAPSHOTS(rbn, ALONE, NULL)
const subject rbn_subject = {"rbn", .make = make_rbn, .look = look_at_rbn, .destroy = destroy_rbn,
                             .snapshots = &rbn_snapshots};

static void *lend_rbn(void) {
    return sample_rbn();
}

static void *make_state(const void *rbn) {
    abot_rbn_state *running = NULL, *placed = NULL;
    uint32_t inputs = wild(2U), outputs = wild(1U);
    size_t size = 0;
    CALL(abot_rbn_state_size, wild(rbn), inputs, outputs, wild(&size));
    CALL_IN_PLACE(abot_rbn_state_init, size, wild(rbn), inputs, outputs, wild(&placed));
    CALL_ALLOCATING(abot_rbn_state_create, wild(rbn), wild(inputs), outputs, wild(&running));
    CALL(abot_rbn_state_copy, wild(running), placed);
    return running;
}

static void drive_state(void *running, const void *rbn) {
    (void)rbn;
    uint32_t nodes[] = {2, 4, 0};
    uint8_t values[] = {1, 0, 1};
    SPOIL(nodes, 3);
    SPOIL(values, 3);
    uint64_t inputs = wild((uint64_t)1), outputs, transient, length;
    abot_random random = {{wild((uint64_t)1)}};
    CALL(abot_rbn_state_set, wild(running), wild(nodes), wild(values), 3);
    CALL(abot_rbn_state_clamp, wild(running), wild(nodes), wild(values), 2);
    CALL(abot_rbn_state_step, wild(running), wild_length(3) % 256);
    CALL(abot_rbn_state_release, wild(running), wild(nodes), 1);
    CALL(abot_rbn_state_update, wild(running), wild(nodes), 3);
    CALL(abot_rbn_state_update_random, wild(running), wild(&random), wild_length(3) % 256);
    CALL(abot_rbn_state_connect, wild(running), wild(nodes), wild_length(2), wild(&nodes[2]),
         wild_length(1));
    CALL(abot_rbn_state_drive, wild(running), wild(&inputs), wild_length(2), wild(&outputs),
         wild_length(1));
    CALL_ALLOCATING(abot_rbn_state_settle, wild(running), wild((uint64_t)64), NULL, NULL,
                    wild(&transient), wild(&length));
}

static void look_at_state(const void *running, const void *rbn) {
    (void)rbn;
    CALL(abot_rbn_state_get, wild(running), NULL, wild((uint8_t[NODES]){0}), wild_length(NODES));
}

static bytes describe_state(const void *running) {
    bytes values = {malloc(NODES), NODES};
    assert_ok(abot_rbn_state_get(running, NULL, values.data, NODES, NULL));
    return values;
}

DEFINE_DESTROY(rbn_state)
const subject rbn_state_subject = {
    "rbn_state", lend_rbn,      destroy_rbn,       make_state,
    drive_state, look_at_state, destroy_rbn_state, .describe = describe_state};

static void *make_coupling(const void *rbn) {
    float thresholds[NODES] = {0.5F, 1.5F};
    uint32_t sensor_nodes[NODES] = {3, 4}, motor_nodes[NODES] = {1};
    SPOIL(thresholds, 2);
    SPOIL(sensor_nodes, 2);
    SPOIL(motor_nodes, 1);
    abot_coupling_options o;
    CALL_PLAIN(abot_coupling_options_init, &o, sizeof o);
    o.sensor_count = 2;
    o.motor_count = 1;
    o.thresholds = wild(thresholds);
    o.sensor_nodes = wild(sensor_nodes);
    o.motor_nodes = wild(motor_nodes);
    SPOIL_FIELDS(o, sensor_count, exploit_epochs);
    o.seed = wild(o.seed);
    SPOIL_FIELDS(o, reevaluation_weight, initial_score);
    SPOIL_FIELDS(o, threshold, motor_on);
    abot_coupling *coupling = NULL, *placed = NULL;
    size_t size = 0;
    CALL(abot_coupling_size, wild(rbn), wild(&o), wild(&size));
    CALL_IN_PLACE(abot_coupling_init, size, wild(rbn), &o, wild(&placed));
    CALL_ALLOCATING(abot_coupling_create, wild(rbn), wild(&o), wild(&coupling));
    CALL(abot_coupling_copy, wild(coupling), placed);
    return coupling;
}

static void drive_coupling(void *coupling, const void *rbn) {
    (void)rbn;
    abot_coupling_options o = {sizeof o};
    CALL(abot_coupling_get_options, coupling, &o);
    double activities[NODES], responses[NODES], promise = 0;
    CALL(abot_coupling_screen, wild(coupling), wild(activities), wild(responses),
         wild_length(o.motor_count), wild(&promise));
    assert_within(promise, 0, 1);
    for (int epoch = 0; epoch < 5; epoch++) {
        float readings[NODES] = {wild(1.0F), wild(2.0F)}, commands[NODES] = {0};
        uint8_t blind[NODES] = {wild((uint8_t)(epoch % 2))};
        CALL(abot_coupling_set_blind, wild(coupling), wild(blind), wild_length(o.sensor_count));
        CALL(abot_coupling_step, wild(coupling), wild(readings), wild_length(o.sensor_count),
             wild(commands), wild_length(o.motor_count));
        assert_finite(commands[0]);
        CALL(abot_coupling_end_epoch, wild(coupling), wild((double)epoch));
    }
}

static void look_at_coupling(const void *coupling, const void *rbn) {
    (void)rbn;
    abot_coupling_stats stats = SIZED(abot_coupling_stats);
    CALL(abot_coupling_get_stats, wild(coupling), wild(&stats));
    assert_finite(stats.best_score);
    CALL(abot_coupling_get_options, wild(coupling), wild(&SIZED(abot_coupling_options)));
}

DEFINE_SNAPSHOTS_WITH_RESTORE(coupling, BORROWING)
const subject coupling_subject = {"coupling",       lend_rbn,           destroy_rbn,
                                  make_coupling,    drive_coupling,     look_at_coupling,
                                  destroy_coupling, &coupling_snapshots};
