"""Generated from adaptbot/rbn.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, abot_random, checked_status
from adaptbot._core.ffi import Function, Opaque, Struct
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_uint8, c_void_p

ABOT_RBN_MAX_NODES = 100000000
ABOT_RBN_MAX_IN_DEGREE = 24
ABOT_RBN_MAX_TABLE_BYTES = 1073741824
ABOT_RBN_MAX_EXHAUSTIVE_NODES = 28
ABOT_RBN_MAX_SOLVED_STATES = 100000000
ABOT_RBN_MAX_NESTING = 1000
ABOT_RBN_MAX_PARENTHESES = 1000000
ABOT_RBN_NO_NODE = 4294967295
abot_rbn = Opaque("abot_rbn", changes=False)
abot_rbn_state = Opaque("abot_rbn_state", changes=True)
abot_rbn_attractors = Opaque("abot_rbn_attractors", changes=False)
class abot_rbn_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("node_count", c_uint32), ("in_degree", c_uint32), ("allow_self_inputs", c_uint32), ("output_count", c_uint32), ("isa", c_int32), ("seed", c_uint64), ("bias", c_double), ("output_bias", c_double),)
class abot_rbn_tables(Struct):
    _fields_ = (("struct_size", c_uint32), ("node_count", c_uint32), ("isa", c_int32), ("padding", c_uint32), ("input_count", c_uint64), ("entry_count", c_uint64), ("in_degrees", POINTER(c_uint32)), ("inputs", POINTER(c_uint32)), ("entries", POINTER(c_uint8)), ("names", POINTER(c_char_p)),)
class abot_rbn_info(Struct):
    _fields_ = (("struct_size", c_uint32), ("node_count", c_uint32), ("max_in_degree", c_uint32), ("isa", c_int32), ("input_count", c_uint64), ("entry_count", c_uint64), ("fingerprint", c_uint64),)
abot_rbn_progress_fn = CFUNCTYPE(c_int, c_void_p, c_uint64, c_uint64)
class abot_rbn_attractor(Struct):
    _fields_ = (("struct_size", c_uint32), ("length", c_uint32), ("basin", c_uint64), ("states", POINTER(c_uint32)), ("padding", c_void_p),)
abot_rbn_options_init = Function("adaptbot", "abot_rbn_options_init", None, ("options", POINTER(abot_rbn_options)), ("size", c_size_t))
abot_rbn_critical_bias = Function("adaptbot", "abot_rbn_critical_bias", checked_status, ("in_degree", c_uint32), ("bias", POINTER(c_double)), ("error", POINTER(abot_error)))
abot_rbn_create = Function("adaptbot", "abot_rbn_create", checked_status, ("options", POINTER(abot_rbn_options)), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_size = Function("adaptbot", "abot_rbn_size", checked_status, ("options", POINTER(abot_rbn_options)), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_rbn_init = Function("adaptbot", "abot_rbn_init", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("options", POINTER(abot_rbn_options)), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_create_from_tables = Function("adaptbot", "abot_rbn_create_from_tables", checked_status, ("tables", POINTER(abot_rbn_tables)), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_size_from_tables = Function("adaptbot", "abot_rbn_size_from_tables", checked_status, ("tables", POINTER(abot_rbn_tables)), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_rbn_init_from_tables = Function("adaptbot", "abot_rbn_init_from_tables", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("tables", POINTER(abot_rbn_tables)), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_destroy = Function("adaptbot", "abot_rbn_destroy", None, ("rbn", abot_rbn))
abot_rbn_get_info = Function("adaptbot", "abot_rbn_get_info", checked_status, ("rbn", abot_rbn), ("info", POINTER(abot_rbn_info)), ("error", POINTER(abot_error)))
abot_rbn_get_tables = Function("adaptbot", "abot_rbn_get_tables", checked_status, ("rbn", abot_rbn), ("in_degrees", POINTER(c_uint32)), ("node_count", c_size_t), ("inputs", POINTER(c_uint32)), ("input_count", c_size_t), ("entries", POINTER(c_uint8)), ("entry_count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_node_name = Function("adaptbot", "abot_rbn_node_name", c_char_p, ("rbn", abot_rbn), ("node", c_uint32))
abot_rbn_state_create = Function("adaptbot", "abot_rbn_state_create", checked_status, ("rbn", abot_rbn), ("input_count", c_uint32), ("output_count", c_uint32), ("state", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_state_size = Function("adaptbot", "abot_rbn_state_size", checked_status, ("rbn", abot_rbn), ("input_count", c_uint32), ("output_count", c_uint32), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_rbn_state_init = Function("adaptbot", "abot_rbn_state_init", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("rbn", abot_rbn), ("input_count", c_uint32), ("output_count", c_uint32), ("state", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_state_destroy = Function("adaptbot", "abot_rbn_state_destroy", None, ("state", abot_rbn_state))
abot_rbn_state_copy = Function("adaptbot", "abot_rbn_state_copy", checked_status, ("to", abot_rbn_state), ("from", abot_rbn_state), ("error", POINTER(abot_error)))
abot_rbn_state_get = Function("adaptbot", "abot_rbn_state_get", checked_status, ("state", abot_rbn_state), ("nodes", POINTER(c_uint32)), ("values", POINTER(c_uint8)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_set = Function("adaptbot", "abot_rbn_state_set", checked_status, ("state", abot_rbn_state), ("nodes", POINTER(c_uint32)), ("values", POINTER(c_uint8)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_clamp = Function("adaptbot", "abot_rbn_state_clamp", checked_status, ("state", abot_rbn_state), ("nodes", POINTER(c_uint32)), ("values", POINTER(c_uint8)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_release = Function("adaptbot", "abot_rbn_state_release", checked_status, ("state", abot_rbn_state), ("nodes", POINTER(c_uint32)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_step = Function("adaptbot", "abot_rbn_state_step", checked_status, ("state", abot_rbn_state), ("steps", c_uint64), ("error", POINTER(abot_error)))
abot_rbn_state_update = Function("adaptbot", "abot_rbn_state_update", checked_status, ("state", abot_rbn_state), ("nodes", POINTER(c_uint32)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_update_random = Function("adaptbot", "abot_rbn_state_update_random", checked_status, ("state", abot_rbn_state), ("random", POINTER(abot_random)), ("updates", c_uint64), ("error", POINTER(abot_error)))
abot_rbn_state_connect = Function("adaptbot", "abot_rbn_state_connect", checked_status, ("state", abot_rbn_state), ("input_nodes", POINTER(c_uint32)), ("input_count", c_size_t), ("output_nodes", POINTER(c_uint32)), ("output_count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_drive = Function("adaptbot", "abot_rbn_state_drive", checked_status, ("state", abot_rbn_state), ("inputs", POINTER(c_uint64)), ("input_count", c_size_t), ("outputs", POINTER(c_uint64)), ("output_count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_sensitivity = Function("adaptbot", "abot_rbn_sensitivity", checked_status, ("rbn", abot_rbn), ("sensitivity", POINTER(c_double)), ("error", POINTER(abot_error)))
abot_rbn_derrida = Function("adaptbot", "abot_rbn_derrida", checked_status, ("rbn", abot_rbn), ("distances", POINTER(c_double)), ("count", c_size_t), ("error", POINTER(abot_error)))
abot_rbn_state_settle = Function("adaptbot", "abot_rbn_state_settle", checked_status, ("state", abot_rbn_state), ("max_steps", c_uint64), ("progress", abot_rbn_progress_fn), ("context", c_void_p), ("transient", POINTER(c_uint64)), ("length", POINTER(c_uint64)), ("error", POINTER(abot_error)))
abot_rbn_attractors_create = Function("adaptbot", "abot_rbn_attractors_create", checked_status, ("rbn", abot_rbn), ("progress", abot_rbn_progress_fn), ("context", c_void_p), ("attractors", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_attractors_solve = Function("adaptbot", "abot_rbn_attractors_solve", checked_status, ("rbn", abot_rbn), ("max_states", c_uint32), ("progress", abot_rbn_progress_fn), ("context", c_void_p), ("attractors", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_attractors_destroy = Function("adaptbot", "abot_rbn_attractors_destroy", None, ("attractors", abot_rbn_attractors))
abot_rbn_attractors_count = Function("adaptbot", "abot_rbn_attractors_count", c_uint32, ("attractors", abot_rbn_attractors))
abot_rbn_attractors_get = Function("adaptbot", "abot_rbn_attractors_get", checked_status, ("attractors", abot_rbn_attractors), ("index", c_uint32), ("attractor", POINTER(abot_rbn_attractor)), ("error", POINTER(abot_error)))
abot_rbn_parse_bnet = Function("adaptbot", "abot_rbn_parse_bnet", checked_status, ("text", c_char_p), ("size", c_size_t), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_read_bnet = Function("adaptbot", "abot_rbn_read_bnet", checked_status, ("path", c_char_p), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_write_bnet = Function("adaptbot", "abot_rbn_write_bnet", checked_status, ("rbn", abot_rbn), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_rbn_save = Function("adaptbot", "abot_rbn_save", checked_status, ("rbn", abot_rbn), ("buffer", c_void_p), ("capacity", c_size_t), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_rbn_load = Function("adaptbot", "abot_rbn_load", checked_status, ("snapshot", c_void_p), ("size", c_size_t), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_rbn_save_file = Function("adaptbot", "abot_rbn_save_file", checked_status, ("rbn", abot_rbn), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_rbn_load_file = Function("adaptbot", "abot_rbn_load_file", checked_status, ("path", c_char_p), ("rbn", POINTER(c_void_p)), ("error", POINTER(abot_error)))
