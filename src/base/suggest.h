/* "Did you mean": picks the candidate nearest to a word that was not found. */
#pragma once

#include "base/text.h"

/* Start with `Suggestion suggestion = {.word = word};`, offer every candidate, then add the result to the error. */
typedef struct {
    const char *word;
    char best[256]; /* empty while nothing is near */
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

/* Appends ` Did you mean "x"?` if something was near, and tells whether it did. */
bool suggestion_append(const Suggestion *suggestion, Error *error);

/* The position of `word` in the NULL-terminated `choices`. Otherwise -1, and an error with `code` that calls the word
 * an unknown `what` and names the nearest choice, or else all of them. */
int choice_find(const char *const *choices, const char *word, const char *code, const char *what, Error *error);
