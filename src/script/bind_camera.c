/* vl.camera and vl.new_camera. */
#include <math.h>

#include "script/bindings.h"

static const char *const keys[] = {"position", "target", "up", "fov", "height", "near", "far", NULL};

/* The numbers that a key names. */
static float *view_field(View *view, const char *key, size_t *count) {
    float *fields[] = {view->position, view->target, view->up, &view->fov, &view->height, &view->near, &view->far};
    size_t i = 0;
    while (i + 1 < COUNT_OF(fields) && !string_equal(keys[i], key)) i++;
    *count = i < 3 ? 3 : 1;
    return fields[i];
}

void bind_check_fov(lua_State *lua, float fov) {
    /* Only radians give a number below pi that is so nearly a round angle. A zoom may pass through one, though. */
    double degrees = fov * 180 / M_PI;
    if (script_of(lua)->loading && degrees > 9 && degrees < 179 && fabs(degrees - 5 * round(degrees / 5)) < 1e-4)
        RAISE(lua, "camera", "fov is %g, which is %.0f degrees in radians. Give it in degrees.", fov, degrees);
}

static void read_view(Arg arg, Camera *camera) {
    Description description = arg_description(arg, keys, 0);
    View view = camera->view;
    for (const char *const *key = keys; *key; key++) {
        Arg given = description_field(&description, *key);
        size_t count;
        float *field = view_field(&view, *key, &count);
        if (count == 1) *field = (float)arg_number_or(given, *field);
        else if (arg_given(given)) arg_floats(given, field, 3, 3);
    }
    bind_check_fov(arg.lua, view.fov);
    bind_check(arg.lua, camera_set(camera, &view, bind_error(arg.lua)));
}

static int set(lua_State *lua) {
    Script *script = script_of(lua);
    Camera *camera = bind_self(lua, &camera_type);
    read_view(ARG(lua, 2, "camera:set"), camera);
    if (script->loading && camera == script->world->camera) script->asked_view = camera->view;
    return 0;
}

static int new_camera(lua_State *lua) {
    lua_settop(lua, 1);
    read_view(ARG(lua, 1, "vl.new_camera"), PUSH_NEW(lua, &camera_type, camera_create(bind_error(lua))));
    lua_settop(lua, 2);
    return 1;
}

static float arg_aspect(Arg arg) {
    const Host *host = script_of(arg.lua)->host;
    float aspect = (float)arg_number_or(arg, (double)host->width / (double)host->height);
    if (!(aspect > 0)) arg_refuse(arg, "above 0");
    return aspect;
}

static int frame(lua_State *lua) {
    Camera *camera = bind_self(lua, &camera_type);
    float aspect = arg_aspect(ARG(lua, 3, "the aspect ratio"));
    Box box;
    if (arg_given(ARG(lua, 2, ""))) {
        Description bounds = arg_description(ARG(lua, 2, "the bounds"), (const char *const[]){"min", "max", NULL}, 0);
        arg_floats(description_field(&bounds, "min"), box.min, 3, 3);
        arg_floats(description_field(&bounds, "max"), box.max, 3, 3);
    } else {
        box = scene_box(script_of(lua)->world->scene);
    }
    camera_frame(camera, box, aspect);
    return 0;
}

static int matrices(lua_State *lua) {
    const Camera *camera = bind_self(lua, &camera_type);
    mat4 view, projection;
    camera_matrices(camera, arg_aspect(ARG(lua, 2, "the aspect ratio")), view, projection);
    push_math(lua, (const float *)view, 16);
    push_math(lua, (const float *)projection, 16);
    return 2;
}

static void push_field(lua_State *lua, void *camera, const char *key) {
    size_t count;
    const float *field = view_field(&((Camera *)camera)->view, key, &count);
    if (count == 1) lua_pushnumber(lua, *field);
    else push_math(lua, field, count);
}

const HandleType camera_type = {
    .name = "camera",
    .methods = (const luaL_Reg[]){{"set", set}, {"frame", frame}, {"matrices", matrices}, {0}},
    .fields = keys,
    .push_field = push_field,
};

void bind_open_camera(lua_State *lua) {
    set_function(lua, "new_camera", new_camera);
    push_object(lua, &camera_type, script_of(lua)->world->camera);
    lua_setfield(lua, -2, "camera");
}
