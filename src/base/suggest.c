#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

enum { LONGEST = 64 };

static bool same_letter(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

/* Edits from one word to the other, blind to case, with a swap of neighbours as one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

/* Skips a prefix of the kind that shaders put on names: aPos, uModel, a_pos, in_pos. */
static const char *stem(const char *name) {
    const char *underscore = strchr(name, '_');
    if (underscore && underscore - name <= 2) return underscore + 1;
    return islower((unsigned char)name[0]) && isupper((unsigned char)name[1]) ? name + 1 : name;
}

static bool abbreviates(const char *part, const char *whole) {
    return strlen(part) >= 3 && strcasestr(whole, part) != NULL;
}

/* Words that other libraries have for one of ours, which no count of edits would find. */
static bool translates(const char *word, const char *candidate) {
    static const char *const pairs[][2] = {
        {"shader", "program"},   {"uniforms", "values"},     {"vertices", "data"},          {"plane", "grid"},
        {"box", "cube"},         {"rotate", "set_rotation"}, {"translate", "set_position"}, {"float2", "float32x2"},
        {"float3", "float32x3"}, {"float4", "float32x4"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (string_equal(pairs[i][0], word) && string_equal(pairs[i][1], candidate)) return true;
    return false;
}

void suggestion_offer(Suggestion *suggestion, const char *candidate) {
    const char *word = suggestion->word;
    size_t word_length = strlen(word), length = strlen(candidate);
    if (word_length > LONGEST || length > LONGEST || !length || string_equal(word, candidate)) return;
    size_t distance = translates(word, candidate) ? 0 : edit_distance(word, word_length, candidate, length);
    bool near = distance <= MAX(word_length, length) / 3 || abbreviates(stem(word), candidate) ||
                abbreviates(stem(candidate), word);
    if (!near || (suggestion->best[0] && distance >= suggestion->distance)) return;
    STRING_COPY(suggestion->best, candidate);
    suggestion->distance = distance;
}

bool suggestion_append(const Suggestion *suggestion, Error *error) {
    if (suggestion->best[0]) error_append(error, " Did you mean \"%s\"?", suggestion->best);
    return suggestion->best[0] != '\0';
}

int choice_find(const char *const *choices, const char *word, const char *code, const char *what, Error *error) {
    for (int i = 0; choices[i]; i++)
        if (choices[i][0] == word[0] && string_equal(choices[i], word)) return i;
    Suggestion suggestion = {.word = word};
    for (int i = 0; choices[i]; i++) suggestion_offer(&suggestion, choices[i]);
    error_set(error, code, "unknown %s \"%.200s\".", what, word);
    if (suggestion_append(&suggestion, error)) return -1;
    for (int i = 0; choices[i]; i++)
        error_append(error, "%s %s%s", i ? "," : " Use one of:", choices[i], choices[i + 1] ? "" : ".");
    return -1;
}
