#include "import/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

void uri_encode(const char *path, Text *out) {
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++)
        text_printf(out, (*byte < 128 && isalnum(*byte)) || strchr("/._-", *byte) ? "%c" : "%%%02X", *byte);
}

bool uri_to_path(const char *uri, char path[PATH_SIZE], Error *error) {
    size_t scheme = strcspn(uri, ":/\\"), length = 0;
    if (strncasecmp(uri, "file://", 7) == 0) uri += 7;
    else if (scheme > 1 && string_starts_with(uri + scheme, "://"))
        return FAIL(error, "model-unsupported",
                    "\"%.200s\" is not a local file, and nothing is downloaded. Save it beside the model and name it "
                    "by its file name.",
                    uri);
    for (const char *letter = uri; *letter; letter++) {
        if (length == PATH_SIZE - 1)
            return FAIL(error, "limit", "the path \"%.60s...\" is longer than %d bytes.", uri, PATH_SIZE - 1);
        bool escaped = letter[0] == '%' && isxdigit((unsigned char)letter[1]) && isxdigit((unsigned char)letter[2]);
        long code = escaped ? strtol((char[]){letter[1], letter[2], '\0'}, NULL, 16) : 0;
        path[length++] = code ? (char)code : *letter;
        if (code) letter += 2;
    }
    path[length] = '\0';
    return true;
}

bool uri_is_data(const char *uri) { return strncasecmp(uri, "data:", 5) == 0; }

static bool decode_base64(const char *text, uint8_t *out, size_t *size, Error *error) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t digits[256];
    memset(digits, -1, sizeof digits);
    for (int8_t i = 0; i < 64; i++) digits[(int)alphabet[i]] = i;
    uint32_t bits = 0, bit_count = 0;
    size_t count = 0;
    for (const char *letter = text; *letter && *letter != '='; letter++) {
        int8_t digit = digits[(unsigned char)*letter];
        if (digit < 0 && isspace((unsigned char)*letter)) continue;
        if (digit < 0)
            return FAIL(error, "model-invalid", "character %td of its data URI is not base64. Export the file again.",
                        letter - text);
        bits = bits << 6 | (digit & 63);
        if ((bit_count += 6) >= 8) out[count++] = (uint8_t)(bits >> (bit_count -= 8));
    }
    *size = count;
    return true;
}

uint8_t *uri_data(const char *uri, size_t *size, Error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma || comma - uri < 7 || strncasecmp(comma - 7, ";base64", 7) != 0) {
        error_set(error, "model-invalid", "its data URI lacks \";base64,\", which glTF requires.");
        return NULL;
    }
    uint8_t *bytes = memory_resize(NULL, strlen(comma) / 4 + 1, 3, error);
    if (bytes && decode_base64(comma + 1, bytes, size, error)) return bytes;
    memory_free(bytes);
    return NULL;
}
