/* assimp silently skips or misreads some ordinary forms of OBJ, MTL and STL. They are rewritten before it sees them. */
#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "import/assimp/convert.h"

/* Nearly all files need nothing, so a first pass with no `out` only looks. */
typedef struct {
    const char *start, *end;
    char newline;
    FILE *out;
    bool needed, has_numbers, has_primitives, has_curves;
    size_t line;
    size_t positions, colors, uvs, normals; /* counted by the first pass */
} Tidier;

static bool is_blank(char letter) { return (unsigned char)letter <= ' '; }

static void put(Tidier *tidier, const char *start, const char *end) {
    if (tidier->out) fwrite(start, 1, (size_t)(end - start), tidier->out);
}

static const char *skip_blanks(const char *letter, const char *end) {
    while (letter < end && is_blank(*letter)) letter++;
    return letter;
}

static const char *skip_word(const char *letter, const char *end) {
    while (letter < end && !is_blank(*letter)) letter++;
    return letter;
}

/* Whether the line's first word is among `words`, each of which has a space on both sides. */
static bool starts_with_any(const char *start, const char *end, const char *words) {
    char word[16];
    snprintf(word, sizeof word, " %.*s ", (int)MIN(skip_word(start, end) - start, 12), start);
    return strcasestr(words, word) != NULL;
}

static const char *find_line_end(const Tidier *tidier, const char *start) {
    const char *end = memchr(start, tidier->newline, (size_t)(tidier->end - start));
    return end ? end : tidier->end;
}

static size_t count_words(const char *start, const char *end, bool *has_bare_point) {
    unsigned words = 0, bare_points = 0;
    for (const char *letter = start + 1; letter < end; letter++) {
        words += (unsigned)is_blank(letter[-1]) & !is_blank(*letter);
        bare_points |= (*letter == '.') & (letter[-1] < '0');
    }
    *has_bare_point = bare_points;
    return words;
}

/* assimp drops a `v` with other than 3, 4 or 6 numbers, divides by a fourth that is only a curve's weight, does not
 * count ".5" as a number, and refuses a `vt` with one. */
static void tidy_numbers(Tidier *tidier, const char *start, const char *end) {
    bool has_bare_point, position = is_blank(start[1]);
    size_t count = count_words(start, end, &has_bare_point);
    if (count < (start[1] == 't' ? 1 : 3))
        convert_fail(end == tidier->end ? "model-truncated" : "model-invalid",
                     "line %zu has only %zu number%s. The file is cut off or damaged: export it again.", tidier->line,
                     count, plural(count));
    size_t wanted = !position ? MIN(MAX(count, 2), 3) : count < 6 ? 3 : 6;
    tidier->needed |= has_bare_point || wanted != count;
    if (!tidier->out) tidier->colors += wanted == 6;
    if (!tidier->out) ++*(position ? &tidier->positions : start[1] == 't' ? &tidier->uvs : &tidier->normals);
    /* A point cloud's normals must pair off with its points. */
    if (!tidier->out || (start[1] == 'n' && !tidier->has_primitives && tidier->normals != tidier->positions)) return;
    size_t words = 0;
    for (const char *letter = start; letter < end; letter++) {
        if (letter > start && is_blank(letter[-1]) && !is_blank(*letter) && words++ == wanted) break;
        if (*letter == '.' && letter[-1] < '0') putc_unlocked('0', tidier->out);
        putc_unlocked(*letter, tidier->out);
    }
    if (wanted > count) fputs(" 0", tidier->out);
    /* assimp lists colours apart from positions, so a vertex with none would take the next one's. */
    if (position && wanted == 3 && tidier->colors) fputs(" 1 1 1", tidier->out);
}

/* Exporters write "1/1/1" or "1/0/1" in a file with no UVs. assimp takes the first for points, and refuses the second.
 */
static void tidy_corners(Tidier *tidier, const char *start, const char *end) {
    if (!tidier->out) {
        const char *slash = memchr(start, '/', (size_t)(end - start));
        unsigned char zeros = 0;
        for (const char *letter = start + 1; letter < end; letter++) zeros |= (letter[-1] == '/') & (*letter == '0');
        tidier->needed |= zeros || (slash && !tidier->uvs && slash + 1 < end && slash[1] != '/');
        return;
    }
    size_t field = 0;
    for (const char *letter = start, *next; letter < end; letter = next) {
        for (next = letter + 1; next < end && *next != '/' && !is_blank(*next);) next++;
        field = *letter == '/' ? field + 1 : 0;
        bool absent =
            field && (!(field == 1 ? tidier->uvs : tidier->normals) || (next - letter == 2 && letter[1] == '0'));
        put(tidier, letter, absent ? letter + 1 : next);
    }
}

/* assimp takes the whole line for one name, which may have spaces. */
static void tidy_libraries(Tidier *tidier, const char *start, const char *end) {
    for (const char *letter = start; letter + 5 < end; letter++) {
        if (strncasecmp(letter, ".mtl ", 5) != 0 || skip_blanks(letter + 5, end) == end) continue;
        tidier->needed = true;
        put(tidier, start, letter + 4);
        if (tidier->out) fputs("\nmtllib", tidier->out);
        start = letter + 4;
    }
    put(tidier, start, end);
}

/* assimp goes by a statement's first letter, so that "lod" is a line to it. It gets only those that it knows. */
static void tidy_statement(Tidier *tidier, const char *start, const char *end) {
    if (!starts_with_any(start, end, " o g s usemtl mtllib ")) {
        tidier->needed = true;
        if (!tidier->out && !tidier->has_curves && starts_with_any(start, end, " curv surf ")) {
            convert_warn("model-skipped", "curves and surfaces, as in line %zu, are left out. Export them as polygons.",
                         tidier->line);
            tidier->has_curves = true;
        }
    } else if (tidier->has_primitives || !tidier->out) {
        /* assimp keeps a point cloud only if it has no object, group or material. */
        (start[0] == 'm' ? tidy_libraries : put)(tidier, start, end);
    }
}

static void tidy_line(Tidier *tidier, const char *start, const char *end) {
    if (end - start < 2 || start[0] == '#') return;
    bool numbers = start[0] == 'v' && (is_blank(start[1]) || start[1] == 't' || start[1] == 'n'), ignored;
    bool primitive = (start[0] == 'f' || start[0] == 'l' || start[0] == 'p') && is_blank(start[1]);
    const char *comment = numbers || primitive ? memchr(start, '#', (size_t)(end - start)) : NULL;
    if (comment) end = comment, tidier->needed = true;
    if (primitive && start[0] == 'l' && count_words(start, end, &ignored) < 2) primitive = false;
    tidier->has_numbers |= numbers;
    tidier->has_primitives |= primitive;
    if (primitive && start[0] == 'f' && end == tidier->end && count_words(start, end, &ignored) < 3)
        convert_fail("model-truncated", "the file is cut off in line %zu. Export or copy it again.", tidier->line);
    (numbers ? tidy_numbers : primitive ? tidy_corners : tidy_statement)(tidier, start, end);
}

static void tidy_obj(Tidier *tidier) {
    bool continued = false;
    tidier->line = 1;
    for (const char *start = tidier->start, *end; start < tidier->end; start = end + 1, tidier->line++) {
        end = find_line_end(tidier, start);
        const char *first = start, *last = end - (end > start && end[-1] == '\r');
        while (!continued && first < last && is_blank(*first)) first++;
        /* assimp skips an indented line. */
        tidier->needed |= first > start && first < last;
        bool continues = last > first && last[-1] == '\\';
        /* A comment may end with a Windows folder. */
        if (continues && *first == '#') continues = false, tidier->needed = true;
        tidier->has_numbers |= continues;
        tidier->has_primitives |= continues;
        if (continued || continues) put(tidier, first, last);
        else tidy_line(tidier, first, last);
        if (tidier->out) putc_unlocked('\n', tidier->out);
        continued = continues;
    }
    if (!tidier->has_numbers)
        convert_fail("model-invalid",
                     "it has no geometry: no line starts with \"v\". Check that it is whole, and OBJ.");
    tidier->needed |= !tidier->has_primitives || (tidier->colors && tidier->colors != tidier->positions);
    if (tidier->out) fputs("# assimp refuses a very short file\n", tidier->out);
}

/* assimp crashes on a statement before any material, refuses the model for a colour such as "spectral", and takes the
 * one number of a grey for red. */
static void tidy_mtl(Tidier *tidier) {
    bool in_material = false, ignored;
    tidier->needed = true;
    for (const char *start = tidier->start, *end; tidier->out && start < tidier->end; start = end + 1) {
        end = find_line_end(tidier, start);
        start = skip_blanks(start, end);
        const char *value = skip_blanks(skip_word(start, end), end), *value_end = skip_word(value, end);
        bool color = starts_with_any(start, end, " Ka Kd Ks Ke Tf ");
        bool number = color || starts_with_any(start, end, " d Tr Ns Ni illum Pr Pm Ps Pc Pcr aniso anisor ");
        in_material |= value < end && starts_with_any(start, end, " newmtl ");
        if (!in_material || value == end) continue;
        const char *digit = value + (value + 1 < end && strchr("+-", *value));
        if (number && !isdigit((unsigned char)*digit) && *digit != '.') continue;
        bool grey = color && count_words(start, end, &ignored) == 1;
        put(tidier, start, grey ? value_end : end);
        for (int i = 0; grey && i < 2; i++) put(tidier, value - 1, value_end);
        putc_unlocked('\n', tidier->out);
    }
}

/* assimp knows a binary STL only by its exact length, and takes a text one that stops short for whole. */
static void tidy_stl(Tidier *tidier) {
    enum { HEADER = 84, FACET = 50, LOOK = 512 };
    size_t size = (size_t)(tidier->end - tidier->start), look = MIN(size, LOOK);
    uint32_t count = 0;
    if (size >= HEADER) memcpy(&count, tidier->start + HEADER - sizeof count, sizeof count);
    if (size >= HEADER && HEADER + FACET * (size_t)count == size) return;
    /* A writer that streams may never go back to fill in the count. */
    if (!count && size > HEADER && (size - HEADER) % FACET == 0) count = (uint32_t)((size - HEADER) / FACET);
    size_t needed = HEADER + FACET * (size_t)count;
    if (memchr(tidier->start, 0, look)) {
        if (needed > size)
            convert_fail("model-truncated",
                         "the file is cut off: it has %zu bytes and needs %zu. Export or copy it again.", size, needed);
        tidier->needed = true;
        put(tidier, tidier->start, tidier->start + HEADER - sizeof count);
        put(tidier, (const char *)&count, (const char *)(&count + 1));
        put(tidier, tidier->start + HEADER, tidier->start + needed);
        return;
    }
    char tail[LOOK + 1] = {0};
    memcpy(tail, tidier->end - look, look);
    if (!strcasestr(tail, "endsolid") && !strcasestr(tail, "end solid"))
        convert_fail("model-truncated",
                     "the file does not end with \"endsolid\", so it is cut off or not STL. Export it again.");
    /* On Windows, the normal of a facet with no area is printed as "-nan(ind)" or "1.#QNAN". */
    tidier->needed = !memmem(tidier->start, look, "vertex", 6) || memcmp(tidier->start, "solid", 5) != 0 ||
                     memchr(tidier->start, '(', size) || memchr(tidier->start, '#', size);
    for (const char *letter = skip_blanks(tidier->start, tidier->end); tidier->out && letter < tidier->end; letter++) {
        if (*letter == '(' || *letter == '#') letter = skip_word(letter, tidier->end) - 1;
        else putc_unlocked(tolower((unsigned char)*letter), tidier->out);
    }
}

void convert_tidy(int descriptor, const char *name) {
    void (*tidy)(Tidier *) = path_has_extension(name, ".obj")   ? tidy_obj
                             : path_has_extension(name, ".stl") ? tidy_stl
                             : path_has_extension(name, ".mtl") ? tidy_mtl
                                                                : NULL;
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    if (!tidy || size < 3) return;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0);
    if (bytes == MAP_FAILED) convert_fail("file-read", "cannot read the file: %m.");
    if (tidy != tidy_mtl && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0))
        convert_fail("model-invalid", "the file is UTF-16. Save it as UTF-8.");
    Tidier tidier = {.start = bytes + (memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0),
                     .end = bytes + size,
                     .newline = memchr(bytes, '\n', size) ? '\n' : '\r'};
    tidy(&tidier);
    if (tidier.needed) {
        if (!(tidier.out = fdopen(memfd_create("model", 0), "w")))
            convert_fail("file-read", "cannot copy the file: %m.");
        tidy(&tidier);
        if (fflush(tidier.out) != 0) convert_fail("file-read", "cannot copy the file: %m.");
        dup2(fileno(tidier.out), descriptor);
        fclose(tidier.out);
    }
    munmap(bytes, size);
}
