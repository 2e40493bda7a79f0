/* Cameras, and the orbit control. */
#pragma once

#include <cglm/types.h>

#include "base/object.h"
#include "data/mesh.h"

typedef struct {
    vec3 position, target, up;
    float fov;    /* vertical, in degrees */
    float height; /* of an orthographic view; 0 for perspective */
    float near, far;
} View;

typedef struct {
    Object object;
    View view;
    bool moved_by_user;
} Camera;

Camera *camera_create(Error *error);

/* Refuses a view that shows nothing. */
bool camera_set(Camera *camera, const View *view, Error *error);

void camera_matrices(const Camera *camera, float aspect, mat4 view, mat4 projection);

/* Steps back from the box's centre, along the present line of sight, until all of it shows at this aspect ratio. */
void camera_frame(Camera *camera, Box box, float aspect);

/* The user's moves. `dx` and `dy` are in heights of the picture; a zoom step is one notch of the wheel. */
void camera_orbit(Camera *camera, float dx, float dy);
void camera_pan(Camera *camera, float dx, float dy);
void camera_zoom(Camera *camera, float steps);
