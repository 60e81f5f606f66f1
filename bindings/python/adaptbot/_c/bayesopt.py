"""Generated from adaptbot/bayesopt.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._c.recovery import abot_result, abot_trial
from adaptbot._core.ffi import Choice, Function, Opaque, Struct
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

ABOT_BAYESOPT_MAX_TRIALS = 10000
ABOT_BAYESOPT_MAX_PARAMETERS = 1000
ABOT_BAYESOPT_MAX_CATEGORIES = 1000
ABOT_BAYESOPT_MAX_CONSTRAINTS = 100
abot_bayesopt = Opaque("abot_bayesopt", changes=True)
class abot_acquisition(Choice):
    EI = 0
    UCB = 1
    PI = 2
class abot_parameter_kind(Choice):
    REAL = 0
    LOG = 1
    INTEGER = 2
    LOG_INTEGER = 3
    CATEGORICAL = 4
class abot_bayesopt_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("max_trials", c_uint32), ("initial_trials", c_uint32), ("acquisition", c_int32), ("kernel", c_int32), ("fitted", c_uint32), ("scale", c_int32), ("fall_mode", c_int32), ("allow_repeats", c_uint32), ("has_target", c_uint32), ("candidates", c_uint32), ("isa", c_int32), ("seed", c_uint64), ("length_scale", c_double), ("signal_variance", c_double), ("noise", c_double), ("mean", c_double), ("kappa", c_double), ("margin", c_double), ("target", c_double), ("fall_score", c_double), ("constraint_count", c_uint32), ("max_falls_in_a_row", c_uint32), ("kind_count", c_uint32), ("padding", c_uint32), ("kinds", POINTER(c_int32)), ("notes", c_char_p),)
class abot_bayesopt_stats(Struct):
    _fields_ = (("struct_size", c_uint32), ("stop", c_int32), ("trials", c_uint32), ("falls", c_uint32), ("parameter_count", c_uint32), ("has_best", c_uint32), ("pending_id", c_uint64), ("pending", c_uint32), ("feasible", c_uint32),)
abot_bayesopt_options_init = Function("adaptbot", "abot_bayesopt_options_init", None, ("options", POINTER(abot_bayesopt_options)), ("size", c_size_t))
abot_bayesopt_create = Function("adaptbot", "abot_bayesopt_create", checked_status, ("lower", POINTER(c_double)), ("upper", POINTER(c_double)), ("parameter_count", c_size_t), ("options", POINTER(abot_bayesopt_options)), ("bayesopt", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_bayesopt_destroy = Function("adaptbot", "abot_bayesopt_destroy", None, ("bayesopt", abot_bayesopt))
abot_bayesopt_ask = Function("adaptbot", "abot_bayesopt_ask", checked_status, ("bayesopt", abot_bayesopt), ("trial", POINTER(abot_trial)), ("error", POINTER(abot_error)))
abot_bayesopt_ask_another = Function("adaptbot", "abot_bayesopt_ask_another", checked_status, ("bayesopt", abot_bayesopt), ("trial", POINTER(abot_trial)), ("error", POINTER(abot_error)))
abot_bayesopt_tell = Function("adaptbot", "abot_bayesopt_tell", checked_status, ("bayesopt", abot_bayesopt), ("id", c_uint64), ("result", POINTER(abot_result)), ("error", POINTER(abot_error)))
abot_bayesopt_tell_constrained = Function("adaptbot", "abot_bayesopt_tell_constrained", checked_status, ("bayesopt", abot_bayesopt), ("id", c_uint64), ("result", POINTER(abot_result)), ("constraints", POINTER(c_double)), ("constraint_count", c_size_t), ("error", POINTER(abot_error)))
abot_bayesopt_add = Function("adaptbot", "abot_bayesopt_add", checked_status, ("bayesopt", abot_bayesopt), ("parameters", POINTER(c_double)), ("parameter_count", c_size_t), ("result", POINTER(abot_result)), ("error", POINTER(abot_error)))
abot_bayesopt_add_constrained = Function("adaptbot", "abot_bayesopt_add_constrained", checked_status, ("bayesopt", abot_bayesopt), ("parameters", POINTER(c_double)), ("parameter_count", c_size_t), ("result", POINTER(abot_result)), ("constraints", POINTER(c_double)), ("constraint_count", c_size_t), ("error", POINTER(abot_error)))
abot_bayesopt_undo = Function("adaptbot", "abot_bayesopt_undo", checked_status, ("bayesopt", abot_bayesopt), ("error", POINTER(abot_error)))
abot_bayesopt_get_best = Function("adaptbot", "abot_bayesopt_get_best", checked_status, ("bayesopt", abot_bayesopt), ("trial", POINTER(abot_trial)), ("result", POINTER(abot_result)), ("error", POINTER(abot_error)))
abot_bayesopt_get_trial = Function("adaptbot", "abot_bayesopt_get_trial", checked_status, ("bayesopt", abot_bayesopt), ("index", c_uint32), ("trial", POINTER(abot_trial)), ("result", POINTER(abot_result)), ("error", POINTER(abot_error)))
abot_bayesopt_get_pending = Function("adaptbot", "abot_bayesopt_get_pending", checked_status, ("bayesopt", abot_bayesopt), ("index", c_uint32), ("trial", POINTER(abot_trial)), ("error", POINTER(abot_error)))
abot_bayesopt_get_constraints = Function("adaptbot", "abot_bayesopt_get_constraints", checked_status, ("bayesopt", abot_bayesopt), ("index", c_uint32), ("constraints", POINTER(c_double)), ("constraint_count", c_size_t), ("error", POINTER(abot_error)))
abot_bayesopt_get_stats = Function("adaptbot", "abot_bayesopt_get_stats", checked_status, ("bayesopt", abot_bayesopt), ("stats", POINTER(abot_bayesopt_stats)), ("error", POINTER(abot_error)))
abot_bayesopt_get_options = Function("adaptbot", "abot_bayesopt_get_options", checked_status, ("bayesopt", abot_bayesopt), ("options", POINTER(abot_bayesopt_options)), ("error", POINTER(abot_error)))
abot_bayesopt_get_bounds = Function("adaptbot", "abot_bayesopt_get_bounds", checked_status, ("bayesopt", abot_bayesopt), ("lower", POINTER(c_double)), ("upper", POINTER(c_double)), ("parameter_count", c_size_t), ("error", POINTER(abot_error)))
abot_bayesopt_predict = Function("adaptbot", "abot_bayesopt_predict", checked_status, ("bayesopt", abot_bayesopt), ("parameters", POINTER(c_double)), ("count", c_size_t), ("parameter_count", c_size_t), ("means", POINTER(c_double)), ("variances", POINTER(c_double)), ("error", POINTER(abot_error)))
abot_bayesopt_save = Function("adaptbot", "abot_bayesopt_save", checked_status, ("bayesopt", abot_bayesopt), ("buffer", c_void_p), ("capacity", c_size_t), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_bayesopt_load = Function("adaptbot", "abot_bayesopt_load", checked_status, ("snapshot", c_void_p), ("size", c_size_t), ("bayesopt", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_bayesopt_save_file = Function("adaptbot", "abot_bayesopt_save_file", checked_status, ("bayesopt", abot_bayesopt), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_bayesopt_load_file = Function("adaptbot", "abot_bayesopt_load_file", checked_status, ("path", c_char_p), ("bayesopt", POINTER(c_void_p)), ("error", POINTER(abot_error)))
