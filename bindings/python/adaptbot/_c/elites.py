"""Generated from adaptbot/elites.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._c.map import abot_map, abot_space
from adaptbot._core.ffi import Choice, Function, Opaque, Struct
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p

ABOT_ELITES_MAX_EMITTERS = 10000
ABOT_ELITES_MAX_BATCH = 10000000
ABOT_ELITES_MAX_CENTROIDS = 10000000
abot_elites = Opaque("abot_elites", changes=True)
class abot_emitter_kind(Choice):
    GAUSSIAN = 0
    POLYNOMIAL = 1
    DISCRETE = 2
    LINE = 3
    CMA_ME = 4
    CMA_MAE = 5
    REEVALUATE = 6
class abot_emitter(Struct):
    _fields_ = (("struct_size", c_uint32), ("kind", c_int32), ("batch_size", c_uint32), ("levels", c_uint32), ("tournament", c_uint32), ("padding", c_uint32), ("rate", c_double), ("sigma", c_double), ("eta", c_double), ("line_sigma", c_double), ("separable", c_uint32), ("patience", c_uint32),)
class abot_elites_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("emitter_count", c_uint32), ("emitter_stride", c_uint32), ("start_count", c_uint32), ("seed", c_uint64), ("initial_samples", c_uint64), ("qd_offset", c_double), ("emitters", POINTER(abot_emitter)), ("start", POINTER(c_double)), ("centroids", POINTER(c_double)), ("centroid_count", c_uint32), ("isa", c_int32), ("learning_rate", c_double), ("threshold_min", c_double),)
class abot_batch(Struct):
    _fields_ = (("struct_size", c_uint32), ("count", c_uint32), ("parameter_count", c_uint32), ("descriptor_count", c_uint32), ("first", c_uint64), ("parameters", POINTER(c_double)), ("padding", c_void_p), ("extra_count", c_uint32), ("extra_padding", c_uint32), ("extras", POINTER(c_double)),)
class abot_elites_stats(Struct):
    _fields_ = (("struct_size", c_uint32), ("elites", c_uint32), ("cells", c_uint64), ("evaluations", c_uint64), ("failures", c_uint64), ("out_of_range", c_uint64), ("coverage", c_double), ("mean_score", c_double), ("best_score", c_double), ("qd_score", c_double), ("restarts", c_uint64),)
abot_elites_evaluate_fn = CFUNCTYPE(c_int, c_void_p, POINTER(abot_batch), c_uint32, POINTER(c_double), POINTER(c_double))
abot_elites_progress_fn = CFUNCTYPE(c_int, c_void_p, c_void_p)
class abot_elites_run_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("part_size", c_uint32), ("evaluations", c_uint64), ("evaluate", abot_elites_evaluate_fn), ("progress", abot_elites_progress_fn), ("context", c_void_p), ("pool", c_void_p),)
abot_emitter_init = Function("adaptbot", "abot_emitter_init", None, ("emitter", POINTER(abot_emitter)), ("size", c_size_t))
abot_elites_options_init = Function("adaptbot", "abot_elites_options_init", None, ("options", POINTER(abot_elites_options)), ("size", c_size_t))
abot_elites_run_options_init = Function("adaptbot", "abot_elites_run_options_init", None, ("options", POINTER(abot_elites_run_options)), ("size", c_size_t))
abot_elites_create = Function("adaptbot", "abot_elites_create", checked_status, ("space", POINTER(abot_space)), ("options", POINTER(abot_elites_options)), ("elites", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_elites_destroy = Function("adaptbot", "abot_elites_destroy", None, ("elites", abot_elites))
abot_elites_ask = Function("adaptbot", "abot_elites_ask", checked_status, ("elites", abot_elites), ("batch", POINTER(abot_batch)), ("error", POINTER(abot_error)))
abot_elites_ask_into = Function("adaptbot", "abot_elites_ask_into", checked_status, ("elites", abot_elites), ("parameters", POINTER(c_double)), ("length", c_size_t), ("batch", POINTER(abot_batch)), ("error", POINTER(abot_error)))
abot_elites_tell = Function("adaptbot", "abot_elites_tell", checked_status, ("elites", abot_elites), ("first", c_uint64), ("scores", POINTER(c_double)), ("descriptors", POINTER(c_double)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_elites_tell_with_extras = Function("adaptbot", "abot_elites_tell_with_extras", checked_status, ("elites", abot_elites), ("first", c_uint64), ("scores", POINTER(c_double)), ("descriptors", POINTER(c_double)), ("extras", POINTER(c_double)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_elites_add = Function("adaptbot", "abot_elites_add", checked_status, ("elites", abot_elites), ("map", abot_map), ("error", POINTER(abot_error)))
abot_elites_run = Function("adaptbot", "abot_elites_run", checked_status, ("elites", abot_elites), ("options", POINTER(abot_elites_run_options)), ("error", POINTER(abot_error)))
abot_elites_get_stats = Function("adaptbot", "abot_elites_get_stats", checked_status, ("elites", abot_elites), ("stats", POINTER(abot_elites_stats)), ("error", POINTER(abot_error)))
abot_elites_get_space = Function("adaptbot", "abot_elites_get_space", checked_status, ("elites", abot_elites), ("space", POINTER(abot_space)), ("error", POINTER(abot_error)))
abot_elites_get_options = Function("adaptbot", "abot_elites_get_options", checked_status, ("elites", abot_elites), ("options", POINTER(abot_elites_options)), ("error", POINTER(abot_error)))
abot_elites_to_map = Function("adaptbot", "abot_elites_to_map", checked_status, ("elites", abot_elites), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_elites_save = Function("adaptbot", "abot_elites_save", checked_status, ("elites", abot_elites), ("buffer", c_void_p), ("capacity", c_size_t), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_elites_load = Function("adaptbot", "abot_elites_load", checked_status, ("snapshot", c_void_p), ("size", c_size_t), ("elites", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_elites_save_file = Function("adaptbot", "abot_elites_save_file", checked_status, ("elites", abot_elites), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_elites_load_file = Function("adaptbot", "abot_elites_load_file", checked_status, ("path", c_char_p), ("elites", POINTER(c_void_p)), ("error", POINTER(abot_error)))
