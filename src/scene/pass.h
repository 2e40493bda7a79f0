/* A pass draws one scene through one camera into one target. */
#pragma once

#include "scene/batch.h"
#include "scene/camera.h"

/* A run of one batch's visible nodes: an entry of the draw list. */
typedef struct {
    Batch *batch;
    uint32_t first, count;
    uint64_t major, minor; /* the drawing order */
} Run;

typedef struct {
    Object object;
    Scene *scene;
    Camera *camera;
    Target *target;   /* NULL for the picture */
    Program *program; /* replaces every node's, or NULL */
    Values values;    /* between the nodes' and the programs' */
    bool enabled, clears_color, clears_depth, has_color;
    float color[4]; /* to clear to, in place of the scene's background */

    uint32_t drawn_epoch; /* of the context that it last drew in; 0 for never */
    PassFrame frame;
    ARRAY(Run) runs;
} Pass;

/* What a frame is drawn for. */
typedef struct {
    Target *canvas;
    size_t width, height;
    double time, mouse[2];
    bool lenient; /* leave out what cannot be drawn, and draw the rest */
} FrameRequest;

Pass *pass_create(Scene *scene, Camera *camera, Error *error);

/* Makes the draw list. It draws nothing, so a failure leaves the last picture whole. */
bool pass_prepare(Pass *pass, const FrameRequest *request, Error *error);

void pass_draw(Pass *pass, FrameStats *stats);

/* The pass's batch for a group, or NULL if it has not drawn it. */
Batch *pass_find_batch(const Pass *pass, const Group *group);
