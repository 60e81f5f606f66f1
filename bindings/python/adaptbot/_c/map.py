"""Generated from adaptbot/map.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._core.ffi import Choice, Function, Opaque, Struct
from ctypes import POINTER, c_char_p, c_double, c_int, c_size_t, c_uint32, c_uint64, c_void_p

ABOT_MAP_MAX_ROWS = 1000000000
ABOT_MAP_MAX_PARAMETERS = 10000000
ABOT_MAP_MAX_DESCRIPTORS = 1024
ABOT_MAP_MAX_EXTRAS = 1024
ABOT_MAP_MAX_NAME = 1024
abot_map = Opaque("abot_map", changes=False)
class abot_space(Struct):
    _fields_ = (("struct_size", c_uint32), ("parameter_count", c_uint32), ("descriptor_count", c_uint32), ("padding", c_uint32), ("parameter_lower", POINTER(c_double)), ("parameter_upper", POINTER(c_double)), ("descriptor_lower", POINTER(c_double)), ("descriptor_upper", POINTER(c_double)), ("bins", POINTER(c_uint32)), ("parameter_names", POINTER(c_char_p)), ("descriptor_names", POINTER(c_char_p)), ("score_name", c_char_p), ("extra_count", c_uint32), ("extra_padding", c_uint32), ("extra_names", POINTER(c_char_p)),)
class abot_rows(Struct):
    _fields_ = (("struct_size", c_uint32), ("count", c_uint32), ("parameters", POINTER(c_double)), ("descriptors", POINTER(c_double)), ("scores", POINTER(c_double)), ("padding", c_void_p), ("extras", POINTER(c_double)),)
abot_map_create = Function("adaptbot", "abot_map_create", checked_status, ("space", POINTER(abot_space)), ("rows", POINTER(abot_rows)), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_view = Function("adaptbot", "abot_map_view", checked_status, ("space", POINTER(abot_space)), ("rows", POINTER(abot_rows)), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_append = Function("adaptbot", "abot_map_append", checked_status, ("map", abot_map), ("rows", POINTER(abot_rows)), ("larger", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_size = Function("adaptbot", "abot_map_size", c_size_t)
abot_map_init = Function("adaptbot", "abot_map_init", checked_status, ("memory", c_void_p), ("memory_size", c_size_t), ("space", POINTER(abot_space)), ("rows", POINTER(abot_rows)), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_destroy = Function("adaptbot", "abot_map_destroy", None, ("map", abot_map))
abot_map_get_space = Function("adaptbot", "abot_map_get_space", checked_status, ("map", abot_map), ("space", POINTER(abot_space)), ("error", POINTER(abot_error)))
abot_map_get_rows = Function("adaptbot", "abot_map_get_rows", checked_status, ("map", abot_map), ("rows", POINTER(abot_rows)), ("error", POINTER(abot_error)))
abot_map_fingerprint = Function("adaptbot", "abot_map_fingerprint", c_uint64, ("map", abot_map))
abot_map_save = Function("adaptbot", "abot_map_save", checked_status, ("map", abot_map), ("buffer", c_void_p), ("capacity", c_size_t), ("size", POINTER(c_size_t)), ("error", POINTER(abot_error)))
abot_map_load = Function("adaptbot", "abot_map_load", checked_status, ("snapshot", c_void_p), ("size", c_size_t), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_save_file = Function("adaptbot", "abot_map_save_file", checked_status, ("map", abot_map), ("path", c_char_p), ("error", POINTER(abot_error)))
abot_map_load_file = Function("adaptbot", "abot_map_load_file", checked_status, ("path", c_char_p), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
class abot_layout(Choice):
    NATURE = 1
    SFERES2 = 2
    PYMAP_ELITES = 3
    PYITE = 4
abot_map_read_text = Function("adaptbot", "abot_map_read_text", checked_status, ("path", c_char_p), ("layout", c_int), ("descriptor_count", c_uint32), ("map", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_map_write_text = Function("adaptbot", "abot_map_write_text", checked_status, ("map", abot_map), ("path", c_char_p), ("layout", c_int), ("error", POINTER(abot_error)))
