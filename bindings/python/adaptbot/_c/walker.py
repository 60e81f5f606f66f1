"""Generated from adaptbot/walker.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._c.legged import abot_legged
from adaptbot._core.ffi import Choice, Function, Opaque, Struct
from ctypes import POINTER, c_char_p, c_double, c_float, c_int32, c_size_t, c_uint32, c_uint64, c_uint8, c_void_p

ABOT_WALKER_MAX_DELAY = 10
abot_walker = Opaque("abot_walker", changes=True)
class abot_walker_guard(Choice):
    TAKE_OVER = 0
    REPORT = 1
    IGNORE = 2
class abot_walker_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("delay", c_uint32), ("samples", c_uint32), ("guard", c_int32), ("isa", c_int32), ("padding", c_uint32), ("seed", c_uint64),)
class abot_walker_input(Struct):
    _fields_ = (("struct_size", c_uint32), ("joint_count", c_uint32), ("angles", POINTER(c_float)), ("speeds", POINTER(c_float)), ("orientation", POINTER(c_float)), ("angular_velocity", POINTER(c_float)), ("velocity", POINTER(c_float)), ("height", POINTER(c_float)), ("acceleration", POINTER(c_float)), ("time", POINTER(c_double)), ("command", POINTER(c_float)), ("targets", POINTER(c_float)),)
class abot_walker_mode(Choice):
    WALKING = 0
    WATCHING = 1
    BAD_READING = 2
    MISSED_TICK = 3
    FALLEN = 4
    RISING = 5
class abot_walker_state(Struct):
    _fields_ = (("struct_size", c_uint32), ("mode", c_int32), ("fault_count", c_uint32), ("is_unexplained", c_uint32), ("is_in_control", c_uint32), ("height", c_float), ("velocity", c_float * 3), ("padding", c_uint32), ("faults", POINTER(c_uint8)), ("reason", c_char_p),)
abot_walker_options_init = Function("adaptbot", "abot_walker_options_init", None, ("options", POINTER(abot_walker_options)), ("size", c_size_t))
abot_walker_create = Function("adaptbot", "abot_walker_create", checked_status, ("robot", abot_legged), ("options", POINTER(abot_walker_options)), ("walker", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_walker_destroy = Function("adaptbot", "abot_walker_destroy", None, ("walker", abot_walker))
abot_walker_step = Function("adaptbot", "abot_walker_step", checked_status, ("walker", abot_walker), ("input", POINTER(abot_walker_input)), ("targets", POINTER(c_float)), ("joint_count", c_size_t), ("error", POINTER(abot_error)))
abot_walker_hand_back = Function("adaptbot", "abot_walker_hand_back", checked_status, ("walker", abot_walker), ("error", POINTER(abot_error)))
abot_walker_get_state = Function("adaptbot", "abot_walker_get_state", checked_status, ("walker", abot_walker), ("state", POINTER(abot_walker_state)), ("error", POINTER(abot_error)))
