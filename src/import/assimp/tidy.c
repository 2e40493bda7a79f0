/* assimp silently skips or misreads some ordinary forms of OBJ and STL. They are rewritten before it sees them. */
#include <ctype.h>
#include <string.h>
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
    bool needed, has_numbers, has_primitives;
    size_t line;
} Tidier;

static bool is_blank(char letter) { return (unsigned char)letter <= ' '; }

static void put(Tidier *tidier, const char *start, const char *end) {
    if (tidier->out) fwrite(start, 1, (size_t)(end - start), tidier->out);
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

/* assimp drops a `v` with other than 3, 4 or 6 numbers, does not count ".5" as one, and refuses a `vt` with one. */
static void tidy_numbers(Tidier *tidier, const char *start, const char *end) {
    bool has_bare_point, position = is_blank(start[1]);
    size_t count = count_words(start, end, &has_bare_point);
    if (count < (start[1] == 't' ? 1 : 3))
        convert_fail(end == tidier->end ? "model-truncated" : "model-invalid",
                     "line %zu has only %zu number%s. The file is cut off or damaged: export it again.", tidier->line,
                     count, plural(count));
    size_t wanted = !position ? MIN(MAX(count, 2), 3) : count == 5 ? 3 : MIN(count, 6);
    tidier->needed |= has_bare_point || wanted != count;
    if (!tidier->out) return;
    size_t words = 0;
    for (const char *letter = start; letter < end; letter++) {
        if (letter > start && is_blank(letter[-1]) && !is_blank(*letter) && words++ == wanted) break;
        if (*letter == '.' && letter[-1] < '0') putc_unlocked('0', tidier->out);
        putc_unlocked(*letter, tidier->out);
    }
    if (wanted > count) fputs(" 0", tidier->out);
}

static void tidy_line(Tidier *tidier, const char *start, const char *end) {
    if (end - start < 2) return;
    bool numbers = start[0] == 'v' && (is_blank(start[1]) || start[1] == 't' || start[1] == 'n'), ignored;
    bool primitive = (start[0] == 'f' || start[0] == 'l' || start[0] == 'p') && is_blank(start[1]);
    const char *comment = numbers || primitive ? memchr(start, '#', (size_t)(end - start)) : NULL;
    if (comment) end = comment, tidier->needed = true;
    tidier->has_numbers |= numbers;
    tidier->has_primitives |= primitive;
    if (primitive && start[0] == 'f' && end == tidier->end && count_words(start, end, &ignored) < 3)
        convert_fail("model-truncated", "the file is cut off in line %zu. Export or copy it again.", tidier->line);
    /* assimp keeps a point cloud only if it has no object, group or material. */
    if (numbers) tidy_numbers(tidier, start, end);
    else if (tidier->has_primitives) put(tidier, start, end);
}

static void tidy_obj(Tidier *tidier) {
    bool continued = false;
    tidier->line = 1;
    for (const char *start = tidier->start, *end; start < tidier->end; start = end + 1, tidier->line++) {
        if (!(end = memchr(start, tidier->newline, (size_t)(tidier->end - start)))) end = tidier->end;
        const char *first = start, *last = end - (end > start && end[-1] == '\r');
        while (!continued && first < last && is_blank(*first)) first++;
        /* assimp skips an indented line. */
        tidier->needed |= first > start && first < last;
        bool continues = last > first && last[-1] == '\\';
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
    tidier->needed |= !tidier->has_primitives;
}

/* assimp knows a binary STL only by its exact length, and takes a text one that stops short for whole. */
static void tidy_stl(Tidier *tidier) {
    enum { HEADER = 84, FACET = 50, LOOK = 512 };
    size_t size = (size_t)(tidier->end - tidier->start), look = MIN(size, LOOK);
    uint32_t count = 0;
    if (size >= HEADER) memcpy(&count, tidier->start + HEADER - sizeof count, sizeof count);
    size_t needed = HEADER + FACET * (size_t)count;
    if (needed == size) return;
    if (memchr(tidier->start, 0, look)) {
        if (needed > size)
            convert_fail("model-truncated",
                         "the file is cut off: it has %zu bytes and needs %zu. Export or copy it again.", size, needed);
        tidier->needed = true;
        put(tidier, tidier->start, tidier->start + needed);
        return;
    }
    char tail[LOOK + 1] = {0};
    memcpy(tail, tidier->end - look, look);
    if (!strcasestr(tail, "endsolid") && !strcasestr(tail, "end solid"))
        convert_fail("model-truncated",
                     "the file does not end with \"endsolid\", so it is cut off or not STL. Export it again.");
    tidier->needed = !memmem(tidier->start, look, "vertex", 6) || !memmem(tidier->start, look, "solid", 5);
    for (const char *letter = tidier->start; tidier->out && letter < tidier->end; letter++)
        putc_unlocked(tolower((unsigned char)*letter), tidier->out);
}

void convert_tidy_input(const char *name) {
    void (*tidy)(Tidier *) = path_has_extension(name, ".obj")   ? tidy_obj
                             : path_has_extension(name, ".stl") ? tidy_stl
                                                                : NULL;
    size_t size = (size_t)lseek(STDIN_FILENO, 0, SEEK_END);
    if (!tidy || size < 3) return;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, STDIN_FILENO, 0);
    if (bytes == MAP_FAILED) convert_fail("file-read", "cannot read the file: %m.");
    if (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)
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
        dup2(fileno(tidier.out), STDIN_FILENO);
    }
    munmap(bytes, size);
}
