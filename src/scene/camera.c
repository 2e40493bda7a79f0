#include "scene/camera.h"

#include <cglm/cglm.h>
#include <string.h>

Camera *camera_create(Error *error) {
    Camera *camera = object_create(sizeof *camera, NULL, error);
    if (camera) camera->view = (View){.position = {0, 0, 3}, .up = {0, 1, 0}, .fov = 60, .near = 0.1F, .far = 1000};
    return camera;
}

bool camera_set(Camera *camera, const View *view, Error *error) {
    View next = *view;
    if (!(glm_vec3_distance2(next.position, next.target) > 0))
        return FAIL(error, "camera", "the camera's position and target are the same point. Move one.");
    if (!(next.fov > 0 && next.fov < 180))
        return FAIL(error, "camera", "fov is %g; it must be between 0 and 180 degrees.", next.fov);
    if (!(next.near < next.far) || (next.height <= 0 && next.near <= 0) || next.height < 0)
        return FAIL(error, "camera", "near is %g, far %g and height %g. Keep 0 < near < far, and height at 0 or more.",
                    next.near, next.far, next.height);
    if (memcmp(&camera->view, &next, sizeof next) != 0) revision_next();
    camera->view = next;
    return true;
}

/* glm_vec3_normalize gives zero for very short vectors, which a tiny model's camera has. */
static void normalize(vec3 vector) {
    double length = hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
    for (int i = 0; i < 3 && length > 0; i++) vector[i] = (float)(vector[i] / length);
}

/* Looking straight along `up` still gives a picture: -Z is then at the top. */
static void axes(View view, vec3 right, vec3 up, vec3 forward) {
    glm_vec3_sub(view.target, view.position, forward);
    normalize(forward);
    normalize(view.up);
    vec3 hints[] = {{view.up[0], view.up[1], view.up[2]}, {0, 0, -1}, {0, 1, 0}};
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        glm_vec3_cross(forward, hints[i], right);
        if (glm_vec3_norm2(right) > 1e-10F) break;
    }
    normalize(right);
    glm_vec3_cross(right, forward, up);
}

void camera_matrices(const Camera *camera, float aspect, mat4 view, mat4 projection) {
    View from = camera->view;
    vec3 right, up, forward;
    axes(from, right, up, forward);
    glm_lookat(GLM_VEC3_ZERO, forward, up, view);
    glm_translate(view, (vec3){-from.position[0], -from.position[1], -from.position[2]});
    float half = from.height / 2;
    if (half > 0) glm_ortho(-half * aspect, half * aspect, -half, half, from.near, from.far, projection);
    else glm_perspective(glm_rad(from.fov), aspect, from.near, from.far, projection);
}

void camera_frame(Camera *camera, Box box, float aspect) {
    if (!(box.min[0] <= box.max[0])) return;
    View view = camera->view;
    vec3 right, up, forward;
    axes(view, right, up, forward);
    float radius = glm_vec3_distance(box.min, box.max) / 2;
    if (!(radius > 0)) radius = 1;
    float distance = radius * 1.05F / sinf(atanf(tanf(glm_rad(view.fov) / 2) * MIN(aspect, 1)));
    glm_vec3_center(box.min, box.max, view.target);
    glm_vec3_scale(forward, -distance, view.position);
    glm_vec3_add(view.position, view.target, view.position);
    view.near = radius / 100, view.far = distance + radius * 100;
    if (view.height > 0) view.height = radius * 2.1F / MIN(aspect, 1);
    camera_set(camera, &view, &(Error){0});
}

static void move(Camera *camera, const View *view) {
    Error ignored;
    if (camera_set(camera, view, &ignored)) camera->moved_by_user = true;
}

void camera_orbit(Camera *camera, float dx, float dy) {
    View view = camera->view;
    vec3 right, up, forward, arm;
    axes(view, right, up, forward);
    glm_vec3_sub(view.position, view.target, arm);
    /* Stop just short of the poles, where the picture would flip. */
    float from_top = GLM_PIf - glm_vec3_angle(forward, view.up);
    glm_vec3_rotate(arm, glm_clamp(from_top - dy * GLM_PIf, 0.01F, GLM_PIf - 0.01F) - from_top, right);
    glm_vec3_rotate(arm, -dx * GLM_PIf, view.up);
    glm_vec3_add(view.target, arm, view.position);
    move(camera, &view);
}

void camera_pan(Camera *camera, float dx, float dy) {
    View view = camera->view;
    vec3 right, up, forward;
    axes(view, right, up, forward);
    float span =
        view.height > 0 ? view.height : 2 * glm_vec3_distance(view.position, view.target) * tanf(glm_rad(view.fov) / 2);
    for (int i = 0; i < 3; i++) {
        float shift = (up[i] * dy - right[i] * dx) * span;
        view.position[i] += shift, view.target[i] += shift;
    }
    move(camera, &view);
}

void camera_zoom(Camera *camera, float steps) {
    View view = camera->view;
    float factor = powf(0.88F, steps), distance = glm_vec3_distance(view.position, view.target);
    if (view.height > 0) view.height *= factor;
    else if (factor < 1 ? distance > view.near : distance < view.far)
        glm_vec3_lerp(view.target, view.position, factor, view.position);
    move(camera, &view);
}
