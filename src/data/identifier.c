#include "data/identifier.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Keywords and reserved words up to GLSL 4.60, then what the generated decoders call. */
static const char glsl_words[] =
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const continue "
    "default defined discard do double else enum extern external false filter fixed flat float for goto half highp if "
    "in inline inout input int interface invariant layout long lowp mediump namespace noinline noperspective out "
    "output packed partition patch precise precision public readonly resource restrict return row_major sample shared "
    "short sizeof smooth static struct subroutine superp switch template this true typedef uint uniform union "
    "unsigned using varying void volatile while writeonly abs main max normalize step";

/* Types that go on with a digit, or with a word such as Cube. */
static const char glsl_type_stems[] =
    "vec bvec dvec fvec hvec ivec uvec mat dmat sampler isampler usampler image iimage "
    "uimage";

static const char glsl_prefixes[] = "gl_ GL_ get_ HAS_ VAOLAB_";

/* Those that GLSL lacks, then common macros and the types of the exported struct. */
static const char c_words[] =
    "alignas alignof and and_eq auto bitand bitor catch char char8_t char16_t char32_t co_await co_return co_yield "
    "compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit export friend "
    "mutable new noexcept not not_eq nullptr operator or or_eq private protected register reinterpret_cast requires "
    "signed static_assert static_cast thread_local throw try typeid typename typeof typeof_unqual virtual wchar_t xor "
    "xor_eq complex errno far i386 imaginary linux near noreturn small stderr stdin stdout unix int8_t int16_t "
    "int32_t uint8_t uint16_t uint32_t";

static bool is_end(const char *rest) { return !*rest; }
static bool is_anything(const char *rest) { return rest != NULL; }
static bool is_type_ending(const char *rest) { return isdigit((unsigned char)*rest) || isupper((unsigned char)*rest); }

/* Whether `name` starts with one of the words, and goes on as `accepts` likes. */
static bool listed(const char *words, const char *name, bool (*accepts)(const char *rest)) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] == ' '))
        if (strncmp(words, name, length) == 0 && accepts(name + length)) return true;
    return false;
}

static bool ends_with(const char *name, size_t length, const char *suffix) {
    return length >= strlen(suffix) && string_equal(name + length - strlen(suffix), suffix);
}

void glsl_identifier(char out[NAME_SIZE], const char *name) {
    /* GLSL reserves two underscores in a row, which get_<name> or <name>_bounds_scale would make of one at an end. */
    char clean[NAME_SIZE - 3];
    size_t length = 0;
    for (; *name && length < sizeof clean - 1; name++) {
        char letter = isalnum((unsigned char)*name) ? *name : '_';
        if (letter != '_' || !length || clean[length - 1] != '_') clean[length++] = letter;
    }
    clean[length] = '\0';
    bool reserved = isdigit((unsigned char)clean[0]) || listed(glsl_words, clean, is_end) ||
                    listed(glsl_type_stems, clean, is_type_ending) || listed(glsl_prefixes, clean, is_anything);
    const char *prefix = reserved ? "a_" : clean[0] == '_' ? "a" : "";
    bool bad_end = !length || clean[length - 1] == '_' || ends_with(clean, length, GLSL_SCALE_SUFFIX) ||
                   ends_with(clean, length, GLSL_OFFSET_SUFFIX);
    snprintf(out, NAME_SIZE, "%s%s%s", prefix, clean, bad_end ? "a" : "");
}

bool c_reserves(const char *identifier) {
    return isupper((unsigned char)identifier[0]) || listed(c_words, identifier, is_end);
}
