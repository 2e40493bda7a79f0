/* All that one run of a script has set up to be drawn. A reload builds a second world beside the first. */
#pragma once

#include "scene/pass.h"

typedef struct {
    Scene *scene;
    Camera *camera;
    ARRAY(Pass *) passes; /* the script's, in order */
    Pass *main_pass;      /* draws `scene` last, if no other pass draws to the picture */
    Program *programs;    /* every one that is alive */

    /* Of the last frame. */
    FrameStats stats;
    bool uses_time, uses_mouse;
} World;

World *world_create(Error *error);

/* Its programs must have been released by everyone else. */
void world_destroy(World *world);

void world_remove_pass(World *world, Pass *pass);

/* The passes that a frame draws, in order. Start with `*cursor` at 0; NULL is the end. */
Pass *world_next_pass(const World *world, size_t *cursor);

/* Draws every pass. What is wrong with the scene is found before anything is drawn. */
bool world_draw(World *world, const FrameRequest *request, Error *error);

/* The same, and then waits for the GPU to finish. `gpu_ms` is its time, by a timer query. */
bool world_draw_and_wait(World *world, const FrameRequest *request, double *gpu_ms, Error *error);

/* ---- relink.c ---- */

/* Links the program anew from its files. If the result fits every mesh that the program draws, swaps it in, rebuilds
 * its VAOs and emits `relinked`. Otherwise nothing changes. */
bool world_relink(World *world, Program *program, Error *error);
