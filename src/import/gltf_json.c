/* Checked access to the JSON of a glTF file. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "import/gltf.h"

static bool read_size(const json_t *value, size_t *size) {
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > 0x1p40 || number != floor(number)) return false;
    *size = (size_t)number;
    return true;
}

static bool is_not_finite(const char *word, size_t length) {
    char copy[32] = {0}, *end;
    if (length < 3 || length >= sizeof copy) return false;
    return !isfinite(strtod(memcpy(copy, word, length), &end)) && !*end;
}

static bool mend_encoding(char *text, const char *end) {
    bool mended = false;
    for (const char *next = text; next < end;) {
        char *letter = text + (next - text);
        /* A character beyond ASCII takes two bytes or more, unless it is broken. */
        if (utf8_next(&next, end) >= 0x80 && next == letter + 1) *letter = '?', mended = true;
    }
    return mended;
}

static bool mend_numbers(char *text, const char *end) {
    bool mended = false, in_string = false;
    for (char *letter = text, *word = text; letter < end; letter++) {
        if (in_string && *letter == '\\' && letter + 1 < end) letter++;
        else if (*letter == '"') in_string = !in_string;
        if (in_string || !strchr("\",:[]{} \t\r\n", *letter)) continue;
        if (is_not_finite(word, (size_t)(letter - word))) {
            /* No number stands in, so that one that is needed is still refused. */
            memset(word, ' ', (size_t)(letter - word));
            word[0] = '{', word[1] = '}', mended = true;
        }
        word = letter + 1;
    }
    return mended;
}

bool gltf_mend_text(char *text, const char *end, enum json_error_code fault) {
    return fault == json_error_invalid_utf8 ? mend_encoding(text, end) : mend_numbers(text, end);
}

void gltf_drop_nulls(json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++) gltf_drop_nulls(json_array_get(json, i));
    for (void *entry = json_object_iter(json), *next; entry; entry = next) {
        json_t *item = json_object_iter_value(entry);
        next = json_object_iter_next(json, entry);
        if (json_is_null(item)) json_object_del(json, json_object_iter_key(entry));
        else gltf_drop_nulls(item);
    }
}

size_t gltf_count(const Gltf *gltf, const char *list) { return json_array_size(json_object_get(gltf->root, list)); }

const json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *reference, size_t *index, Error *error) {
    size_t position, count = gltf_count(gltf, list);
    if (!read_size(reference, &position)) {
        error_set(error, "model-invalid", "an index into \"%s\" is %s.", list,
                  reference ? "not a whole number from 0" : "missing");
        return NULL;
    }
    const json_t *item = json_array_get(json_object_get(gltf->root, list), position);
    if (index) *index = position;
    if (json_is_object(item)) return item;
    if (item) error_set(error, "model-invalid", "%s[%zu] is not a JSON object.", list, position);
    else error_set(error, "model-invalid", "%s[%zu] does not exist: the file has %zu.", list, position, count);
    return NULL;
}

bool gltf_size(const json_t *object, const char *key, size_t fallback, size_t *size, Error *error) {
    const json_t *value = json_object_get(object, key);
    *size = fallback;
    if (!value) return fallback != GLTF_REQUIRED || FAIL(error, "model-invalid", "\"%s\" is missing.", key);
    return read_size(value, size) || FAIL(error, "model-invalid", "\"%s\" is not a whole number from 0 to 2^40.", key);
}

bool gltf_numbers(const json_t *object, const char *key, float *numbers, size_t count, Error *error) {
    const json_t *value = json_object_get(object, key);
    for (size_t i = 0; value && i < count; i++) {
        const json_t *item = count == 1 ? value : json_array_size(value) == count ? json_array_get(value, i) : NULL;
        if (!json_is_number(item) || fabs(json_number_value(item)) > FLT_MAX)
            return FAIL(error, "model-invalid", "\"%s\" must be %zu number%s within the range of a float.", key, count,
                        plural(count));
        numbers[i] = (float)json_number_value(item);
    }
    return true;
}

bool gltf_check_list(const json_t *object, const char *key, Error *error) {
    const json_t *value = json_object_get(object, key);
    return !value || json_is_array(value) || FAIL(error, "model-invalid", "\"%s\" is not a list.", key);
}

const char *gltf_string(const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

const json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool gltf_blame(const char *list, size_t index, Error *error) {
    error_prefix(error, "%s[%zu]: ", list, index);
    return false;
}
