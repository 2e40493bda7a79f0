/* An attribute's error does not depend on the others, and some order always packs them without gaps. So each is
 * searched alone, from its smallest candidate up, and the stride is the sum rounded up to 4. */
#include "data/fit.h"

#include <math.h>

#include "base/suggest.h"
#include "data/glsl_source.h"

enum { STRIDE_STEP = 4, MAX_CANDIDATES = 128, PREFERENCES = 5 };

typedef struct {
    const Format *format;
    Encoding encoding;
} Candidate;

typedef struct {
    Candidate candidate; /* its format is NULL if there is none */
    Loss loss;
} Choice;

/* The search for one attribute. */
typedef struct {
    const char *name;
    double budget;
    bool dropped;
    Gauge *gauges; /* one for each mesh that has it */
    size_t gauge_count;
    Candidate candidates[MAX_CANDIDATES]; /* of one size, the earlier is simpler to use */
    size_t candidate_count;
    Choice chosen;
    Choice smaller; /* the next step down, while the stride is being squeezed */
} Search;

typedef struct {
    Search searches[LAYOUT_MAX_ATTRIBUTES];
    size_t count;
} Fitter;

static double default_budget(const char *name) {
    static const struct {
        const char *name;
        double max;
    } defaults[] = {{"position", 0.0001}, {"normal", 1},    {"tangent", 2},    {"uv", 0.0005},
                    {"uv1", 0.0005},      {"color", 0.002}, {"weights", 0.002}};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (string_equal(defaults[i].name, name)) return defaults[i].max;
    return 0;
}

/* ---- Candidates ---- */

/* What a format has to give so that shaders need no change. */
typedef struct {
    size_t fewest_values, values, columns;
    BaseType base;
    bool direction;
} Needs;

/* Without the last values, if they are what GL fills in anyway, such as an alpha of 1. */
static size_t values_in_use(const Gauge *gauge) {
    size_t values = attribute_values(gauge->attribute);
    if (values > glsl_standard_width(gauge->attribute->name) || gauge->attribute->format->columns > 1) return values;
    for (; values > (gauge->unit == UNIT_DEGREES ? 3 : 1); values--) {
        double filled = values == 4;
        if (gauge->lowest[values - 1] < filled || gauge->highest[values - 1] > filled) break;
    }
    return values;
}

static Needs needs_of(const Search *search) {
    Needs needs = {.base = BASE_UINT, .direction = true};
    for (const Gauge *gauge = search->gauges; gauge < search->gauges + search->gauge_count; gauge++) {
        const Format *format = gauge->attribute->format;
        needs.fewest_values = MAX(needs.fewest_values, values_in_use(gauge));
        needs.values = MAX(needs.values, attribute_values(gauge->attribute));
        needs.columns = MAX(needs.columns, format->columns);
        /* Where meshes disagree, float goes before int, and int before uint. */
        needs.base = MIN(needs.base, format_base_type(format));
        needs.direction &= gauge->unit == UNIT_DEGREES;
    }
    return needs;
}

static bool suits(const Needs *needs, Candidate candidate) {
    const Format *format = candidate.format;
    if (format_base_type(format) != needs->base || format->columns != needs->columns) return false;
    /* A shader gets no more from a double than from a float, nor from BGRA than from RGBA. */
    if (format->storage == STORAGE_FLOAT64 || format->bgra) return false;
    if (!encoding_suits(candidate.encoding, format)) return false;
    if (candidate.encoding == ENCODING_OCTAHEDRAL) return needs->direction;
    return format->values >= needs->fewest_values && format->values <= needs->values;
}

/* The lower, the better a candidate is liked among those of its size: plain formats need no decoder. */
static int preference_of(Candidate candidate) {
    bool normalized = candidate.format->reading == READ_NORMALIZED;
    bool is_signed = format_storage(candidate.format)->lowest < 0;
    switch (candidate.encoding) {
    case ENCODING_NONE: return normalized ? 0 : 1;
    /* snorm has codes for the axes, which unorm misses; unorm has one more code to spread over bounds. */
    case ENCODING_OCTAHEDRAL: return normalized && is_signed ? 2 : PREFERENCES - 1;
    default: return normalized && !is_signed ? 3 : PREFERENCES - 1;
    }
}

static void list_candidates(Search *search) {
    Needs needs = needs_of(search);
    size_t format_count;
    const Format *formats = format_table(&format_count);
    for (int preference = 0; preference < PREFERENCES; preference++)
        for (Candidate each = {formats, ENCODING_NONE}; each.format < formats + format_count; each.format++)
            for (each.encoding = ENCODING_NONE; each.encoding <= ENCODING_BOUNDS; each.encoding++)
                if (preference_of(each) == preference && suits(&needs, each))
                    search->candidates[search->candidate_count++] = each;
}

/* ---- Measuring ---- */

static Loss try_candidate(const Search *search, Candidate candidate, double limit) {
    Attribute attribute = {.format = candidate.format, .encoding = candidate.encoding};
    STRING_COPY(attribute.name, search->name);
    Loss total = {0};
    for (size_t i = 0; i < search->gauge_count && total.max <= limit; i++) {
        Loss loss = gauge_try(&search->gauges[i], &attribute, limit);
        loss_add(&total, &loss);
    }
    return total;
}

static size_t size_of(const Choice *choice) { return choice->candidate.format->size; }

/* The smallest candidate, from `smallest` to `largest` bytes, whose error is at most `limit`. */
static Choice first_within(const Search *search, size_t smallest, size_t largest, double limit) {
    for (size_t size = smallest; size <= largest; size++) {
        for (const Candidate *each = search->candidates; each < search->candidates + search->candidate_count; each++) {
            if (each->format->size != size) continue;
            Loss loss = try_candidate(search, *each, limit);
            if (loss.max <= limit && isfinite(loss.max)) return (Choice){*each, loss};
        }
    }
    return (Choice){0};
}

/* The candidate of at most `largest` bytes with the least error. Large ones go first, so that the rest give up early.
 */
static Choice most_exact(const Search *search, size_t largest) {
    Choice best = {.loss.max = INFINITY};
    for (size_t size = largest; size > 0; size--) {
        for (const Candidate *each = search->candidates; each < search->candidates + search->candidate_count; each++) {
            if (each->format->size != size) continue;
            Loss loss = try_candidate(search, *each, best.loss.max);
            bool as_good = best.candidate.format && loss.max == best.loss.max && size < size_of(&best);
            if (loss.max < best.loss.max || as_good) best = (Choice){*each, loss};
        }
    }
    return best;
}

static bool choose(Search *search, Error *error) {
    enum { LARGEST = FORMAT_MAX_VALUES * sizeof(float) };
    list_candidates(search);
    search->chosen = first_within(search, 1, LARGEST, search->budget);
    if (!search->chosen.candidate.format) search->chosen = most_exact(search, LARGEST);
    return search->chosen.candidate.format ||
           FAIL(error, "value-range", "attribute \"%s\": no format holds all its values. Look for NaN or infinity.",
                search->name);
}

/* ---- Trading bytes between attributes ---- */

static size_t bytes_used(const Fitter *fitter) {
    size_t bytes = 0;
    for (size_t i = 0; i < fitter->count; i++) bytes += size_of(&fitter->searches[i].chosen);
    return bytes;
}

static size_t stride_of(const Fitter *fitter) {
    return (bytes_used(fitter) + STRIDE_STEP - 1) / STRIDE_STEP * STRIDE_STEP;
}

/* How much of its budget a choice takes. */
static double strain(const Search *search, const Choice *choice) {
    return choice->loss.max > 0 ? choice->loss.max / search->budget : 0;
}

/* Takes bytes from whichever attribute suffers least for it, until the stride fits or nothing can shrink. */
static void squeeze(Fitter *fitter, size_t max_stride) {
    Search *const searches = fitter->searches, *const end = searches + fitter->count;
    for (Search *each = searches; each < end; each++) each->smaller = most_exact(each, size_of(&each->chosen) - 1);
    while (stride_of(fitter) > MAX(max_stride, STRIDE_STEP)) {
        Search *least = NULL;
        for (Search *each = searches; each < end; each++)
            if (each->smaller.candidate.format &&
                (!least || strain(each, &each->smaller) < strain(least, &least->smaller)))
                least = each;
        if (!least) return;
        least->chosen = least->smaller;
        least->smaller = most_exact(least, size_of(&least->chosen) - 1);
    }
}

/* Bytes that would be padding buy precision instead, first for the attribute that is nearest to its budget. */
static void spend_padding(Fitter *fitter, size_t stride) {
    bool settled[LAYOUT_MAX_ATTRIBUTES] = {0};
    for (size_t spare; (spare = stride - bytes_used(fitter));) {
        Search *neediest = NULL;
        for (Search *each = fitter->searches; each < fitter->searches + fitter->count; each++)
            if (!settled[each - fitter->searches] &&
                strain(each, &each->chosen) > (neediest ? strain(neediest, &neediest->chosen) : 0))
                neediest = each;
        if (!neediest) return;
        /* A byte has to buy a clear gain, or meet the budget. */
        double error = neediest->chosen.loss.max;
        double limit = error > neediest->budget ? nextafter(error, 0) : error * 0.5;
        size_t size = size_of(&neediest->chosen);
        Choice better = first_within(neediest, size + 1, size + spare, limit);
        if (better.candidate.format) neediest->chosen = better;
        else settled[neediest - fitter->searches] = true;
    }
}

/* ---- The layout ---- */

/* Sizes that are multiples of 4, then even ones, then odd ones: no component then needs a gap in front of it. */
static size_t rank_of(const Search *search) {
    size_t size = size_of(&search->chosen);
    return size % 4 == 0 ? 0 : size % 2 == 0 ? 1 : 2;
}

static bool build_layout(const Fitter *fitter, Fit *fit, Error *error) {
    enum { RANKS = 3 };
    const Search *const searches = fitter->searches, *const end = searches + fitter->count;
    /* If the uneven ones fill whole words they can go first, which keeps a 6-byte position at the front. */
    size_t first_rank = rank_of(searches) > 0 && bytes_used(fitter) % 4 == 0;
    LayoutDescription description = {0};
    fit->met = true;
    for (size_t rank = first_rank; rank < first_rank + RANKS; rank++) {
        for (const Search *each = searches; each < end; each++) {
            if (rank_of(each) != rank % RANKS) continue;
            fit->losses[description.attribute_count] = each->chosen.loss;
            fit->budgets[description.attribute_count] = each->budget;
            fit->met &= each->chosen.loss.max <= each->budget;
            Attribute *attribute =
                layout_description_add(&description, each->name, each->chosen.candidate.format, error);
            if (!attribute) return false;
            attribute->encoding = each->chosen.candidate.encoding;
        }
    }
    return (fit->layout = layout_create(&description, error));
}

/* ---- The request ---- */

static Search *find_search(Fitter *fitter, const char *name) {
    for (size_t i = 0; i < fitter->count; i++)
        if (string_equal(fitter->searches[i].name, name)) return &fitter->searches[i];
    return NULL;
}

static bool list_attributes(Fitter *fitter, const FitRequest *request, Error *error) {
    for (size_t i = 0; i < request->mesh_count; i++) {
        const Layout *layout = request->meshes[i]->layout, *source = mesh_original(request->meshes[i])->layout;
        LAYOUT_EACH (each, layout) {
            if (find_search(fitter, each->name) || !layout_find(source, each->name)) continue;
            if (fitter->count == LAYOUT_MAX_ATTRIBUTES)
                return FAIL(error, "limit", "the meshes have more than the %d attributes that one layout can hold.",
                            LAYOUT_MAX_ATTRIBUTES);
            fitter->searches[fitter->count++] = (Search){.name = each->name, .budget = default_budget(each->name)};
        }
    }
    return fitter->count || FAIL(error, "no-mesh", "there is no mesh to fit.");
}

static bool apply_budgets(Fitter *fitter, const FitRequest *request, Error *error) {
    const char *names[LAYOUT_MAX_ATTRIBUTES + 1] = {0};
    for (size_t i = 0; i < fitter->count; i++) names[i] = fitter->searches[i].name;
    for (size_t i = 0; i < request->budget_count; i++) {
        Budget budget = request->budgets[i];
        int found = choice_find(names, budget.name, "unknown-attribute", "attribute", error);
        if (found < 0) return false;
        if (!(budget.max >= 0))
            return FAIL(error, "fit-budget", "the budget of \"%s\" is %g. Give a number from 0 up.", budget.name,
                        budget.max);
        fitter->searches[found].budget = budget.max;
        fitter->searches[found].dropped = budget.drop;
    }
    size_t kept = 0;
    for (size_t i = 0; i < fitter->count; i++)
        if (!fitter->searches[i].dropped) fitter->searches[kept++] = fitter->searches[i];
    fitter->count = kept;
    return kept || FAIL(error, "layout-empty", "every attribute is dropped. Keep at least one.");
}

static bool open_gauges(Search *search, const FitRequest *request, Error *error) {
    search->gauges = memory_allocate(request->mesh_count, sizeof *search->gauges, error);
    for (size_t i = 0; search->gauges && i < request->mesh_count; i++)
        search->gauge_count += gauge_open(&search->gauges[search->gauge_count], request->meshes[i], search->name);
    return search->gauges != NULL;
}

static bool run(Fitter *fitter, const FitRequest *request, Fit *fit, Error *error) {
    if (!list_attributes(fitter, request, error) || !apply_budgets(fitter, request, error)) return false;
    for (size_t i = 0; i < fitter->count; i++)
        if (!open_gauges(&fitter->searches[i], request, error) || !choose(&fitter->searches[i], error)) return false;
    fit->needed_stride = stride_of(fitter);
    size_t room = request->max_stride / STRIDE_STEP * STRIDE_STEP;
    bool too_wide = request->max_stride && fit->needed_stride > room;
    if (too_wide) squeeze(fitter, room);
    spend_padding(fitter, MAX(stride_of(fitter), too_wide ? room : 0));
    if (!build_layout(fitter, fit, error)) return false;
    fit->met &= !too_wide;
    return true;
}

bool fit_search(const FitRequest *request, Fit *fit, Error *error) {
    *fit = (Fit){0};
    Fitter *fitter = memory_allocate(1, sizeof *fitter, error);
    if (!fitter) return false;
    bool found = run(fitter, request, fit, error);
    for (size_t i = 0; i < fitter->count; i++) memory_free(fitter->searches[i].gauges);
    memory_free(fitter);
    return found;
}

void fit_explain(const FitRequest *request, const Fit *fit, Error *error) {
    const Layout *layout = fit->layout;
    if (request->max_stride && fit->needed_stride > request->max_stride)
        error_set(error, "fit-impossible", "the budgets need %zu bytes a vertex, over the limit of %zu. %s %zu bytes",
                  fit->needed_stride, request->max_stride,
                  layout->strides[0] > request->max_stride ? "The smallest layout of all has" : "The best layout of",
                  layout->strides[0]);
    else error_set(error, "fit-impossible", "no format meets the budgets. The best layout");
    const char *separator =
        layout->strides[0] > request->max_stride && request->max_stride ? " and reaches" : " reaches";
    for (size_t i = 0; i < layout->attribute_count; i++) {
        if (fit->losses[i].max <= fit->budgets[i]) continue;
        error_append(error, "%s %s %.3g against a budget of %g", separator, layout->attributes[i].name,
                     fit->losses[i].max, fit->budgets[i]);
        separator = ",";
    }
    error_append(error, ". Raise a budget%s.", request->max_stride ? " or the limit" : "");
}
