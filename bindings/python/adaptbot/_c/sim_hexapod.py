"""Generated from adaptbot/sim/hexapod.h by tools/generate_bindings.py."""
from adaptbot._c.base import abot_error, checked_status
from adaptbot._core.ffi import Choice, Function, Opaque, Struct
from ctypes import POINTER, c_double, c_float, c_int32, c_size_t, c_uint32, c_void_p

ABOT_HEXAPOD_LEGS = 6
ABOT_HEXAPOD_JOINTS = 18
ABOT_HEXAPOD_PARAMETERS = 36
ABOT_HEXAPOD_SAMPLES = 100
abot_hexapod = Opaque("abot_hexapod", changes=False)
class abot_leg_state(Choice):
    INTACT = 0
    LOST = 1
    SHORTENED = 2
    UNPOWERED = 3
    STUCK = 4
    REPAIRED = 5
class abot_hexapod_options(Struct):
    _fields_ = (("struct_size", c_uint32), ("isa", c_int32), ("legs", c_int32 * 6), ("slope", c_double), ("duration", c_double), ("friction", c_double), ("servo_speed", c_double), ("balance", c_double * 2),)
class abot_walk(Struct):
    _fields_ = (("struct_size", c_uint32), ("fell", c_uint32), ("distance", c_double), ("sideways", c_double), ("heading", c_double), ("duty", c_double * 6), ("tilt", c_double), ("clearance", c_double),)
class abot_walk_details(Struct):
    _fields_ = (("struct_size", c_uint32), ("padding", c_uint32), ("orientation", c_double * 6), ("displacement", c_double * 6), ("deviation", c_double * 3), ("energy", c_double * 6), ("force", c_double * 6), ("shin_pitch", c_double * 6), ("shin_roll", c_double * 6), ("shin_yaw", c_double * 6),)
abot_hexapod_options_init = Function("adaptbot-sim", "abot_hexapod_options_init", None, ("options", POINTER(abot_hexapod_options)), ("size", c_size_t))
abot_hexapod_create = Function("adaptbot-sim", "abot_hexapod_create", checked_status, ("options", POINTER(abot_hexapod_options)), ("hexapod", POINTER(c_void_p)), ("error", POINTER(abot_error)))
abot_hexapod_destroy = Function("adaptbot-sim", "abot_hexapod_destroy", None, ("hexapod", abot_hexapod))
abot_hexapod_walk = Function("adaptbot-sim", "abot_hexapod_walk", checked_status, ("hexapod", abot_hexapod), ("gaits", POINTER(c_double)), ("count", c_size_t), ("walks", POINTER(abot_walk)), ("walk_stride", c_size_t), ("error", POINTER(abot_error)))
abot_hexapod_measure = Function("adaptbot-sim", "abot_hexapod_measure", checked_status, ("hexapod", abot_hexapod), ("gaits", POINTER(c_double)), ("count", c_size_t), ("walks", POINTER(abot_walk)), ("walk_stride", c_size_t), ("details", POINTER(abot_walk_details)), ("details_stride", c_size_t), ("error", POINTER(abot_error)))
abot_hexapod_cycle = Function("adaptbot-sim", "abot_hexapod_cycle", checked_status, ("gait", POINTER(c_double)), ("angles", POINTER(c_float)), ("error", POINTER(abot_error)))
abot_hexapod_tripod = Function("adaptbot-sim", "abot_hexapod_tripod", POINTER(c_double))
