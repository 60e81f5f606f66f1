// Someone else's C++ program, which needs both libraries and their threads.
#include <adaptbot/adaptbot.h>
#include <adaptbot/sim/hexapod.h>

int main() {
    abot_pool *pool = nullptr;
    abot_hexapod *hexapod = nullptr;
    abot_walk walk{};
    const bool walked = abot_pool_create(2, &pool, nullptr) == ABOT_OK &&
                        abot_hexapod_create(nullptr, &hexapod, nullptr) == ABOT_OK &&
                        abot_hexapod_walk(hexapod, abot_hexapod_tripod(), 1, &walk, sizeof walk,
                                          nullptr) == ABOT_OK;
    abot_hexapod_destroy(hexapod);
    abot_pool_destroy(pool);
    return walked && walk.distance > 0.5 ? 0 : 1;
}
