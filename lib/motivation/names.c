#include "motivation/names.h"

#include "base/error.h"

motivation_directory abot_motivation_directory_of(const abot_motivation_design *d) {
    return (motivation_directory){
        {"variables", d->variables, d->variable_stride, offsetof(abot_motivation_variable, name),
         d->variable_count},
        {"motives", d->motives, d->motive_stride, offsetof(abot_motivation_motive, name),
         d->motive_count},
        {"behaviours", d->behaviours, d->behaviour_stride,
         offsetof(abot_motivation_behaviour, name), d->behaviour_count},
        {"conditions", d->conditions, sizeof(char *), 0, d->condition_count},
        {"actuators", d->actuators, sizeof(char *), 0, d->actuator_count},
    };
}

abot_text abot_motivation_word_of(const char *text) {
    return text ? (abot_text){text, strlen(text)} : (abot_text){"", 0};
}

static const char *text_at(const motivation_names *names, size_t index) {
    const char *text;
    memcpy(&text, (const char *)names->parts + index * names->stride + names->offset, sizeof text);
    return text;
}

abot_text abot_motivation_name(const motivation_names *names, size_t index) {
    return abot_motivation_word_of(text_at(names, index));
}

int32_t abot_motivation_find(const motivation_names *names, abot_text name) {
    for (uint32_t i = 0; i < names->count; i++) {
        const char *text = text_at(names, i);
        if (strncmp(text, name.start, name.length) == 0 && text[name.length] == '\0')
            return (int32_t)i;
    }
    return -1;
}

static const char *fault_of(abot_text name) {
    if (name.length == 0)
        return "has no name";
    if (name.length > ABOT_MOTIVATION_MAX_NAME)
        return "has a name of over 255 bytes";
    if (name.start[0] == '!')
        return "has a name that begins with \"!\"";
    if (name.start[0] == ' ' || name.start[name.length - 1] == ' ')
        return "has a space at one end of its name";
    for (size_t i = 0; i < name.length; i++)
        if (name.start[i] == ',' || (unsigned char)name.start[i] < ' ' || name.start[i] == '\x7f')
            return "has a comma or a control character in its name";
    return NULL;
}

abot_status abot_motivation_check_names(const motivation_names *names, abot_error *error) {
    for (uint32_t i = 0; i < names->count; i++) {
        abot_text name = abot_motivation_name(names, i);
        const char *fault = fault_of(name);
        if (!fault && abot_motivation_find(names, name) != (int32_t)i)
            fault = "has a duplicate name";
        if (fault)
            return abot_motivation_blame(
                abot_fail(error, ABOT_ERROR_ARGUMENT, names->subject, fault), i, name, error);
    }
    return ABOT_OK;
}

bool abot_motivation_next_item(const char **list, abot_text *item, bool *is_negated) {
    if (!*list)
        return false;
    const char *start = *list + strspn(*list, " ");
    if (!*start)
        return false;
    if (is_negated && (*is_negated = *start == '!'))
        start += 1 + strspn(start + 1, " ");
    size_t length = strcspn(start, ",");
    *list = start + length + (start[length] == ',');
    while (length && start[length - 1] == ' ')
        length--;
    *item = (abot_text){start, length};
    return true;
}

abot_status abot_motivation_blame(abot_status status, size_t index, abot_text name,
                                  abot_error *error) {
    return abot_at_index(abot_with_text(status, name, error), index, error);
}
