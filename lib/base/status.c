#include <adaptbot/base.h>

const char *abot_version(void) {
    return ABOT_VERSION_TEXT;
}

const char *abot_status_text(abot_status status) {
    switch (status) {
    case ABOT_OK:
        return "success";
    case ABOT_DONE:
        return "done";
    case ABOT_CANCELLED:
        return "cancelled";
    case ABOT_ERROR_ARGUMENT:
        return "invalid argument";
    case ABOT_ERROR_STATE:
        return "call out of turn";
    case ABOT_ERROR_MEMORY:
        return "not enough memory";
    case ABOT_ERROR_LIMIT:
        return "past a limit";
    case ABOT_ERROR_SYSTEM:
        return "refused by the system";
    case ABOT_ERROR_FORMAT:
        return "damaged or unknown format";
    case ABOT_ERROR_UNSUPPORTED:
        return "not supported";
    case ABOT_ERROR_MISMATCH:
        return "belongs to another map, network or design";
    }
    return "unknown status";
}
