/* Looks at a world from outside, for the inspector. Nothing here changes it. */
#pragma once

#include "scene/world.h"

typedef struct {
    TableEntry entry;
    const Batch *batch; /* the first that uses the VAO */
    size_t pass;        /* from 0, among those that are drawn */
    size_t nodes;       /* in view, over all that use it */
} SurveyRow;

/* A zeroed one is empty. Its rows hold until the world changes. */
typedef struct {
    ARRAY(SurveyRow) rows;
    size_t pass_count;
} Survey;

/* One row for each VAO that the world draws with. */
bool survey_take(Survey *survey, const World *world, Error *error);

/* The pass that shows the world's scene through its camera, else the one most like that. */
Pass *survey_main_pass(const World *world);

/* The node that shows at a pixel, or 0. It draws with the scene's own shaders, so it follows whatever they displace or
 * discard. The pass is as it was just drawn; `scratch` is a prepared target of the picture's size, with depth. */
NodeId survey_pick(const Pass *pass, Target *scratch, size_t x, size_t y);
