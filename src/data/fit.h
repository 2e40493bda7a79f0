/* The search for the smallest layout that keeps some meshes within error budgets, by measuring on their vertices. */
#pragma once

#include "data/mesh_loss.h"

typedef struct {
    const char *name;
    double max; /* in the attribute's Unit; 0 or more */
    bool drop;  /* leaves the attribute out instead */
} Budget;

typedef struct {
    const Mesh *const *meshes; /* one layout has to serve them all; they need not have the same attributes */
    size_t mesh_count;
    const Budget *budgets; /* an attribute with none gets the default for its name, or 0 */
    size_t budget_count;
    size_t max_stride; /* 0 for no limit */
} FitRequest;

typedef struct {
    Layout *layout;                     /* one stream, with the attributes of every mesh; the caller releases it */
    Loss losses[LAYOUT_MAX_ATTRIBUTES]; /* these two are in the layout's order */
    double budgets[LAYOUT_MAX_ATTRIBUTES];
    size_t needed_stride; /* what the budgets take without `max_stride` */
    bool met;             /* if not, `layout` is the closest: its largest ratio of error to budget is the least */
} Fit;

/* A budget that cannot be met is no failure: see `met`. */
bool fit_search(const FitRequest *request, Fit *fit, Error *error);

/* For a fit that is not met: says what stood in the way, and the best that can be reached. */
void fit_explain(const FitRequest *request, const Fit *fit, Error *error);
