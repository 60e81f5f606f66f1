"""Generated from adaptbot/coupling.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._c.rbn import abot_rbn
from adaptbot._core.ffi import Function, Opaque, Struct
from ctypes import POINTER, c_char_p, c_double, c_float, c_size_t, c_uint32, c_uint64, c_uint8, c_void_p

ABOT_COUPLING_MAX_SIGNALS = 4096
ABOT_COUPLING_SCREEN_STEPS = 2048
abot_coupling = Opaque("abot_coupling", changes=True)
class abot_coupling_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("sensor_count", c_uint32), ("motor_count", c_uint32), ("max_moves", c_uint32), ("explore_epochs", c_uint32), ("exploit_epochs", c_uint32), ("seed", c_uint64), ("reevaluation_weight", c_double), ("initial_score", c_double), ("threshold", c_float), ("motor_off", c_float), ("motor_on", c_float), ("padding", c_uint32), ("thresholds", POINTER(c_float)), ("sensor_nodes", POINTER(c_uint32)), ("motor_nodes", POINTER(c_uint32)), ("pointer_padding", c_void_p),)
class abot_coupling_stats(Struct):
    _fields_ = (("struct_size", c_uint32), ("exploring", c_uint32), ("epochs", c_uint64), ("adoptions", c_uint64), ("best_score", c_double), ("best_nodes", POINTER(c_uint32)), ("trial_nodes", POINTER(c_uint32)), ("blind", POINTER(c_uint8)), ("state", c_void_p),)
abot_coupling_options_init = Function("adaptbot", "abot_coupling_options_init", None, ("options", POINTER(abot_coupling_options)), ("size", c_size_t))
abot_coupling_create = Function("adaptbot", "abot_coupling_create", checked_status, ("rbn", abot_rbn), ("options", POINTER(abot_coupling_options)), ("coupling", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_coupling_size = Function("adaptbot", "abot_coupling_size", checked_status, ("rbn", abot_rbn), ("options", POINTER(abot_coupling_options)), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_coupling_init = Function("adaptbot", "abot_coupling_init", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("rbn", abot_rbn), ("options", POINTER(abot_coupling_options)), ("coupling", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_coupling_destroy = Function("adaptbot", "abot_coupling_destroy", None, ("coupling", abot_coupling))
abot_coupling_copy = Function("adaptbot", "abot_coupling_copy", checked_status, ("to", abot_coupling), ("from", abot_coupling), ("error", POINTER(abot_error)))
abot_coupling_screen = Function("adaptbot", "abot_coupling_screen", checked_status, ("coupling", abot_coupling), ("activities", POINTER(c_double)), ("responses", POINTER(c_double)), ("motor_count", c_size_t), ("promise", POINTER(c_double)), ("error", POINTER(abot_error)))
abot_coupling_step = Function("adaptbot", "abot_coupling_step", checked_status, ("coupling", abot_coupling), ("readings", POINTER(c_float)), ("sensor_count", c_size_t), ("commands", POINTER(c_float)), ("motor_count", c_size_t), ("error", POINTER(abot_error)))
abot_coupling_end_epoch = Function("adaptbot", "abot_coupling_end_epoch", checked_status, ("coupling", abot_coupling), ("score", c_double), ("error", POINTER(abot_error)))
abot_coupling_set_blind = Function("adaptbot", "abot_coupling_set_blind", checked_status, ("coupling", abot_coupling), ("blind", POINTER(c_uint8)), ("sensor_count", c_size_t), ("error", POINTER(abot_error)))
abot_coupling_get_stats = Function("adaptbot", "abot_coupling_get_stats", checked_status, ("coupling", abot_coupling), ("stats", POINTER(abot_coupling_stats)), ("error", POINTER(abot_error)))
abot_coupling_get_options = Function("adaptbot", "abot_coupling_get_options", checked_status, ("coupling", abot_coupling), ("options", POINTER(abot_coupling_options)), ("error", POINTER(abot_error)))
abot_coupling_save = Function("adaptbot", "abot_coupling_save", checked_status, ("coupling", abot_coupling), ("buffer", c_void_p), ("capacity", c_size_t), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_coupling_load = Function("adaptbot", "abot_coupling_load", checked_status, ("rbn", abot_rbn), ("snapshot", c_void_p), ("size", c_size_t), ("coupling", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_coupling_restore = Function("adaptbot", "abot_coupling_restore", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("rbn", abot_rbn), ("snapshot", c_void_p), ("size", c_size_t), ("coupling", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_coupling_save_file = Function("adaptbot", "abot_coupling_save_file", checked_status, ("coupling", abot_coupling), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_coupling_load_file = Function("adaptbot", "abot_coupling_load_file", checked_status, ("rbn", abot_rbn), ("path", c_char_p), ("coupling", POINTER(c_void_p)), ("error", POINTER(abot_error)))
