/* Any attribute name, as an identifier that generated code can declare. */
#pragma once

#include "base/text.h"

/* A bounds-encoded attribute's constants arrive in the uniforms <identifier> + these. */
#define GLSL_SCALE_SUFFIX "_bounds_scale"
#define GLSL_OFFSET_SUFFIX "_bounds_offset"

/* The name as a shader spells it. What is not a letter, a digit or a single underscore is replaced, and what GLSL or
 * <vaolab/inputs.glsl> reserves gets "a_" in front. The result neither starts nor ends with an underscore. */
void glsl_identifier(char out[NAME_SIZE], const char *name);

/* Whether a result of glsl_identifier is a keyword of C or C++, or may well be a macro. */
bool c_reserves(const char *identifier);
