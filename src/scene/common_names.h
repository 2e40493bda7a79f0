/* The names that shaders from tutorials and other programs have for our attributes, built-ins and maps. */
#pragma once

#include "gpu/shader.h"

/* Ours for an input such as aTexCoords or a uniform such as u_viewMatrix. NULL if it has none, or is ours already. */
const char *common_name(const Variable *variable, bool is_input);
