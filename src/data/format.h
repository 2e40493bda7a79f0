/* The one table of vertex formats. Packing, decoding, pointer calls, validation, importers and export all read it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* How a component lies in memory. The last two are all four components in one 32-bit word, as 10, 10, 10 and 2 bits. */
typedef enum {
    STORAGE_FLOAT16,
    STORAGE_FLOAT32,
    STORAGE_FLOAT64,
    STORAGE_UINT8,
    STORAGE_SINT8,
    STORAGE_UINT16,
    STORAGE_SINT16,
    STORAGE_UINT32,
    STORAGE_SINT32,
    STORAGE_UINT10,
    STORAGE_SINT10,
} Storage;

typedef struct {
    size_t size; /* of one component, or of the packed word; also the alignment */
    double lowest, highest;
    unsigned gl_type;
    const char *gl_name, *c_type;
} StorageInfo;

/* What the shader makes of the stored number. */
typedef enum { READ_FLOAT, READ_NORMALIZED, READ_SCALED, READ_INTEGER } Reading;

typedef enum { BASE_FLOAT, BASE_INT, BASE_UINT, BASE_BOOL, BASE_SAMPLER } BaseType;

enum { FORMAT_MAX_VALUES = 16 };

typedef struct {
    const char *name;
    Storage storage;
    Reading reading;
    size_t values;     /* numbers given for one vertex */
    size_t components; /* the size in the pointer call */
    size_t columns;    /* attribute slots taken: 1, or a matrix's columns */
    size_t size;       /* in bytes */
    bool bgra;
} Format;

const StorageInfo *format_storage(const Format *format);

/* Every format, for tests and searches. */
const Format *format_table(size_t *count);

/* By name, or by a GLSL name such as vec3. The error suggests the nearest. */
const Format *format_find(const char *name, Error *error);

/* The plain format of `values` (1 to 4) components, or NULL if GL has none. */
const Format *format_of(Storage storage, Reading reading, size_t values);

/* float32 with as many values as given: 1 to 4, 9 or 16. */
const Format *format_float32(size_t values);

/* The 32-bit format that gives `values` numbers of this type. */
const Format *format_of_base(BaseType base, size_t values);

BaseType format_base_type(const Format *format);

/* The range of values that the format can hold. */
void format_range(const Format *format, double *lowest, double *highest);

/* The GLSL type with this base and shape, such as "ivec2" or "mat3". */
const char *glsl_type_name(BaseType base, size_t rows, size_t columns);
