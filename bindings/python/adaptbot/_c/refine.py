"""Generated from adaptbot/refine.h by tools/generate_bindings.py."""

from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_int32,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)

from adaptbot._c.base import (
    abot_error,
)
from adaptbot._ffi import (
    Function,
    Status,
    Struct,
)

ABOT_REFINE_MAX_TRIALS = 1000
ABOT_REFINE_MAX_PARAMETERS = 10000
ABOT_REFINE_MAX_READINGS = 1024
ABOT_REFINE_MAX_BATCH = 64

abot_refine_model_fn = CFUNCTYPE(
    c_int,
    c_void_p,
    POINTER(c_double),
    c_size_t,
    POINTER(c_double),
)


class abot_refine_options(Struct):
    _fields_ = (
        ("struct_size", c_uint32),
        ("max_trials", c_uint32),
        ("evaluations", c_uint32),
        ("isa", c_int32),
        ("weight_count", c_uint32),
        ("bound_count", c_uint32),
        ("map_reading_count", c_uint64),
        ("seed", c_uint64),
        ("tolerance", c_double),
        ("length_scale", c_double),
        ("noise", c_double),
        ("max_step", c_double),
        ("fall_radius", c_double),
        ("weights", POINTER(c_double)),
        ("lower", POINTER(c_double)),
        ("upper", POINTER(c_double)),
        ("map_readings", POINTER(c_double)),
    )


class abot_refine_trial(Struct):
    _fields_ = (
        ("struct_size", c_uint32),
        ("row", c_uint32),
        ("id", c_uint64),
        ("distance", c_double),
        ("sd", c_double),
        ("parameters", POINTER(c_double)),
        ("predicted", POINTER(c_double)),
    )


class abot_refine_result(Struct):
    _fields_ = (
        ("struct_size", c_uint32),
        ("outcome", c_int32),
        ("reading_count", c_uint64),
        ("distance", c_double),
        ("readings", POINTER(c_double)),
        ("padding", c_void_p),
    )


class abot_refine_stats(Struct):
    _fields_ = (
        ("struct_size", c_uint32),
        ("stop", c_int32),
        ("trials", c_uint32),
        ("falls", c_uint32),
        ("reading_count", c_uint32),
        ("has_best", c_uint32),
        ("pending_id", c_uint64),
    )


abot_refine_options_init = Function(
    "adaptbot",
    "abot_refine_options_init",
    None,
    ("options", POINTER(abot_refine_options)),
    ("size", c_size_t),
)

abot_refine_create = Function(
    "adaptbot",
    "abot_refine_create",
    Status,
    ("map", c_void_p),
    ("goal", POINTER(c_double)),
    ("reading_count", c_size_t),
    ("options", POINTER(abot_refine_options)),
    ("refine", POINTER(c_void_p)),
    ("error", POINTER(abot_error)),
)

abot_refine_destroy = Function(
    "adaptbot",
    "abot_refine_destroy",
    None,
    ("refine", c_void_p),
)

abot_refine_ask = Function(
    "adaptbot",
    "abot_refine_ask",
    Status,
    ("refine", c_void_p),
    ("model", abot_refine_model_fn),
    ("context", c_void_p),
    ("trial", POINTER(abot_refine_trial)),
    ("error", POINTER(abot_error)),
)

abot_refine_tell = Function(
    "adaptbot",
    "abot_refine_tell",
    Status,
    ("refine", c_void_p),
    ("id", c_uint64),
    ("result", POINTER(abot_refine_result)),
    ("error", POINTER(abot_error)),
)

abot_refine_undo = Function(
    "adaptbot",
    "abot_refine_undo",
    Status,
    ("refine", c_void_p),
    ("error", POINTER(abot_error)),
)

abot_refine_get_best = Function(
    "adaptbot",
    "abot_refine_get_best",
    Status,
    ("refine", c_void_p),
    ("trial", POINTER(abot_refine_trial)),
    ("result", POINTER(abot_refine_result)),
    ("error", POINTER(abot_error)),
)

abot_refine_get_trial = Function(
    "adaptbot",
    "abot_refine_get_trial",
    Status,
    ("refine", c_void_p),
    ("index", c_uint32),
    ("trial", POINTER(abot_refine_trial)),
    ("result", POINTER(abot_refine_result)),
    ("error", POINTER(abot_error)),
)

abot_refine_get_stats = Function(
    "adaptbot",
    "abot_refine_get_stats",
    Status,
    ("refine", c_void_p),
    ("stats", POINTER(abot_refine_stats)),
    ("error", POINTER(abot_error)),
)

abot_refine_get_options = Function(
    "adaptbot",
    "abot_refine_get_options",
    Status,
    ("refine", c_void_p),
    ("options", POINTER(abot_refine_options)),
    ("error", POINTER(abot_error)),
)

abot_refine_get_goal = Function(
    "adaptbot",
    "abot_refine_get_goal",
    Status,
    ("refine", c_void_p),
    ("goal", POINTER(c_double)),
    ("reading_count", c_size_t),
    ("error", POINTER(abot_error)),
)

abot_refine_save = Function(
    "adaptbot",
    "abot_refine_save",
    Status,
    ("refine", c_void_p),
    ("buffer", c_void_p),
    ("capacity", c_size_t),
    ("size", POINTER(c_size_t)),
    ("error", POINTER(abot_error)),
)

abot_refine_load = Function(
    "adaptbot",
    "abot_refine_load",
    Status,
    ("map", c_void_p),
    ("snapshot", c_void_p),
    ("size", c_size_t),
    ("refine", POINTER(c_void_p)),
    ("error", POINTER(abot_error)),
)

abot_refine_save_file = Function(
    "adaptbot",
    "abot_refine_save_file",
    Status,
    ("refine", c_void_p),
    ("path", c_char_p),
    ("error", POINTER(abot_error)),
)

abot_refine_load_file = Function(
    "adaptbot",
    "abot_refine_load_file",
    Status,
    ("map", c_void_p),
    ("path", c_char_p),
    ("refine", POINTER(c_void_p)),
    ("error", POINTER(abot_error)),
)
