/* The files that the build puts into the program. cmake/Embed.cmake generates the table. */
#pragma once

typedef struct {
    const char *name; /* relative to the project, such as "lua/vaolab/init.lua" */
    const char *start, *end;
} EmbeddedFile;

/* Ends with a NULL name. */
extern const EmbeddedFile embedded_files[];
