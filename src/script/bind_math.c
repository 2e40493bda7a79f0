/* vec3, quat and mat4: small values over cglm. */
#include <cglm/cglm.h>
#include <string.h>

#include "script/bindings.h"

enum { VEC3 = 3, QUAT = 4, MAT4 = 16 };

/* The address of a size's entry is its tag, and the key of its metatable. */
static const char tags[MAT4 + 1];

typedef struct {
    const char *tag;
    float values[];
} Math;

static const char *name_of(size_t count) { return count == VEC3 ? "vec3" : count == QUAT ? "quat" : "mat4"; }

const float *to_math(lua_State *lua, int index, size_t *count) {
    const Math *math = lua_touserdata(lua, index);
    size_t size = math ? lua_rawlen(lua, index) : 0, floats = (size - sizeof(Math)) / sizeof(float);
    if (size <= sizeof(Math) || floats > MAT4 || math->tag != &tags[floats]) return NULL;
    *count = floats;
    return math->values;
}

void push_math(lua_State *lua, const float *values, size_t count) {
    Math *math = lua_newuserdatauv(lua, sizeof(Math) + count * sizeof(float), 0);
    math->tag = &tags[count];
    memcpy(math->values, values, count * sizeof(float));
    lua_rawgetp(lua, LUA_REGISTRYINDEX, math->tag);
    lua_setmetatable(lua, -2);
}

/* Room for any of the three. */
typedef union {
    float all[MAT4];
    mat4 matrix;
} Floats;

static int give(lua_State *lua, const Floats *result, size_t count) {
    push_math(lua, result->all, count);
    return 1;
}

static Floats operand(lua_State *lua, int index, size_t count) {
    Floats floats;
    size_t size = 0;
    const float *values = to_math(lua, index, &size);
    if (size == count) memcpy(floats.all, values, count * sizeof(float));
    else
        arg_floats(ARG(lua, index,
                       count == VEC3   ? "a vec3"
                       : count == QUAT ? "a quat"
                                       : "a mat4"),
                   floats.all, count, count);
    return floats;
}

static float number(lua_State *lua, int index, const char *name) { return (float)arg_number(ARG(lua, index, name)); }

/* A vec3, or one number for all three. */
static Floats factors(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TNUMBER) return operand(lua, index, VEC3);
    float value = number(lua, index, "the factor");
    return (Floats){{value, value, value}};
}

static size_t size_of(lua_State *lua, int index) {
    size_t count = 0;
    to_math(lua, index, &count);
    return count;
}

static float *self(lua_State *lua, size_t *count) {
    const float *values = to_math(lua, 1, count);
    if (!values) arg_refuse(ARG(lua, 1, "self"), "a vec3, quat or mat4");
    return (float *)values;
}

/* The place of x, y, z, w or 1 to `count`; -1 for any other key. */
static int place_of_key(lua_State *lua, size_t count) {
    static const char letters[] = {'x', 'y', 'z', 'w'};
    size_t place = (size_t)lua_tointeger(lua, 2) - 1, length;
    if (lua_type(lua, 2) == LUA_TSTRING) {
        const char *key = lua_tolstring(lua, 2, &length), *letter = length == 1 ? memchr(letters, *key, 4) : NULL;
        place = letter && count != MAT4 ? (size_t)(letter - letters) : count;
    }
    return place < count ? (int)place : -1;
}

static int get(lua_State *lua) {
    size_t count;
    const float *values = self(lua, &count);
    int place = place_of_key(lua, count);
    if (place >= 0) return lua_pushnumber(lua, values[place]), 1;
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL || lua_isinteger(lua, 2)) return 1;
    bind_refuse_field(lua, name_of(count), lua_upvalueindex(1), NULL, 2);
}

static int set(lua_State *lua) {
    size_t count;
    float *values = self(lua, &count);
    int place = place_of_key(lua, count);
    if (place < 0) bind_refuse_field(lua, name_of(count), lua_upvalueindex(1), NULL, 2);
    values[place] = number(lua, 3, "the component");
    return 0;
}

static int length_operator(lua_State *lua) {
    lua_pushinteger(lua, (lua_Integer)size_of(lua, 1));
    return 1;
}

static int unpack(lua_State *lua) {
    size_t count;
    const float *values = self(lua, &count);
    for (size_t i = 0; i < count; i++) lua_pushnumber(lua, values[i]);
    return (int)count;
}

static int equal(lua_State *lua) {
    size_t count, other_count = 0;
    const float *a = self(lua, &count), *b = to_math(lua, 2, &other_count);
    bool same = count == other_count;
    for (size_t i = 0; same && i < count; i++) same = a[i] == b[i];
    lua_pushboolean(lua, same);
    return 1;
}

static int to_string(lua_State *lua) {
    size_t count;
    const float *values = self(lua, &count);
    Text *text = bind_text(lua);
    for (size_t i = 0; i < count; i++) text_printf(text, i ? "%s%g" : "%s(%g", i ? ", " : name_of(count), values[i]);
    text_printf(text, ")");
    push_text(lua);
    return 1;
}

static int combine(lua_State *lua, Floats a, Floats b, void (*operation)(vec3, vec3, vec3)) {
    operation(a.all, b.all, a.all);
    return give(lua, &a, VEC3);
}

static int add(lua_State *lua) { return combine(lua, operand(lua, 1, VEC3), operand(lua, 2, VEC3), glm_vec3_add); }
static int subtract(lua_State *lua) { return combine(lua, operand(lua, 1, VEC3), operand(lua, 2, VEC3), glm_vec3_sub); }
static int divide(lua_State *lua) { return combine(lua, factors(lua, 1), factors(lua, 2), glm_vec3_div); }
static int negate(lua_State *lua) { return combine(lua, operand(lua, 1, VEC3), (Floats){{-1, -1, -1}}, glm_vec3_mul); }

static int multiply(lua_State *lua) {
    size_t left = size_of(lua, 1);
    if (left != QUAT && left != MAT4) return combine(lua, factors(lua, 1), factors(lua, 2), glm_vec3_mul);
    size_t right = size_of(lua, 2) == left ? left : VEC3;
    Floats a = operand(lua, 1, left), b = operand(lua, 2, right), result;
    if (left == QUAT) {
        (right == QUAT ? glm_quat_mul : glm_quat_rotatev)(a.all, b.all, result.all);
    } else if (right == MAT4) {
        glm_mat4_mul(a.matrix, b.matrix, result.matrix);
    } else {
        b.all[3] = 1;
        glm_mat4_mulv(a.matrix, b.all, result.all);
        glm_vec3_divs(result.all, result.all[3], result.all);
    }
    return give(lua, &result, right);
}

static int dot(lua_State *lua) {
    Floats a = operand(lua, 1, VEC3), b = operand(lua, 2, VEC3);
    lua_pushnumber(lua, glm_vec3_dot(a.all, b.all));
    return 1;
}

static int cross(lua_State *lua) {
    Floats a = operand(lua, 1, VEC3), b = operand(lua, 2, VEC3), result;
    glm_vec3_cross(a.all, b.all, result.all);
    return give(lua, &result, VEC3);
}

static int length(lua_State *lua) {
    Floats a = operand(lua, 1, VEC3);
    lua_pushnumber(lua, glm_vec3_norm(a.all));
    return 1;
}

static int normalize(lua_State *lua) {
    size_t count = size_of(lua, 1) == QUAT ? QUAT : VEC3;
    Floats a = operand(lua, 1, count);
    (count == QUAT ? glm_quat_normalize : glm_vec3_normalize)(a.all);
    return give(lua, &a, count);
}

static int lerp(lua_State *lua) {
    Floats a = operand(lua, 1, VEC3), b = operand(lua, 2, VEC3), result;
    glm_vec3_lerp(a.all, b.all, number(lua, 3, "the amount"), result.all);
    return give(lua, &result, VEC3);
}

static int slerp(lua_State *lua) {
    Floats a = operand(lua, 1, QUAT), b = operand(lua, 2, QUAT), result;
    /* For close rotations, cglm 0.8 mixes the two as given, and so passes through zero if their signs differ. */
    if (glm_quat_dot(a.all, b.all) < 0) glm_vec4_negate(b.all);
    glm_quat_slerp(a.all, b.all, number(lua, 3, "the amount"), result.all);
    return give(lua, &result, QUAT);
}

static int inverse(lua_State *lua) {
    size_t count = size_of(lua, 1) == QUAT ? QUAT : MAT4;
    Floats a = operand(lua, 1, count), result;
    if (count == QUAT) glm_quat_inv(a.all, result.all);
    else glm_mat4_inv(a.matrix, result.matrix);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(result.all[i])) RAISE(lua, "argument-type", "this %s has no inverse.", name_of(count));
    return give(lua, &result, count);
}

static int transpose(lua_State *lua) {
    Floats a = operand(lua, 1, MAT4);
    glm_mat4_transpose(a.matrix);
    return give(lua, &a, MAT4);
}

static int new_vec3(lua_State *lua) {
    Floats result = {{0}};
    if (lua_gettop(lua) == 1) result = factors(lua, 1);
    else if (lua_gettop(lua)) arg_spread(ARG(lua, 1, "a vec3"), result.all, VEC3);
    return give(lua, &result, VEC3);
}

/* These two are __call functions, so their arguments start at 2. */
static int new_quat(lua_State *lua) {
    Floats result = {{0, 0, 0, 1}};
    if (lua_gettop(lua) > 1) arg_spread(ARG(lua, 2, "a quat"), result.all, QUAT);
    return give(lua, &result, QUAT);
}

static int new_mat4(lua_State *lua) {
    Floats result = {.matrix = GLM_MAT4_IDENTITY_INIT};
    if (lua_gettop(lua) > 1) arg_spread(ARG(lua, 2, "a mat4"), result.all, MAT4);
    return give(lua, &result, MAT4);
}

static int axis_angle(lua_State *lua) {
    Floats axis, result;
    arg_floats(ARG(lua, 1, "the axis, which comes first,"), axis.all, VEC3, VEC3);
    if (!(glm_vec3_norm2(axis.all) > 0)) RAISE(lua, "argument-type", "the axis has no length.");
    glm_quatv(result.all, number(lua, 2, "the angle"), axis.all);
    return give(lua, &result, QUAT);
}

void rotation_from_angles(const float angles[3], float rotation[4]) {
    float sx = sinf(angles[0] / 2), sy = sinf(angles[1] / 2), sz = sinf(angles[2] / 2);
    float cx = cosf(angles[0] / 2), cy = cosf(angles[1] / 2), cz = cosf(angles[2] / 2);
    rotation[0] = sx * cy * cz - cx * sy * sz;
    rotation[1] = cx * sy * cz + sx * cy * sz;
    rotation[2] = cx * cy * sz - sx * sy * cz;
    rotation[3] = cx * cy * cz + sx * sy * sz;
}

static int euler(lua_State *lua) {
    Floats angles, result;
    arg_spread(ARG(lua, 1, "each angle"), angles.all, 3);
    rotation_from_angles(angles.all, result.all);
    return give(lua, &result, QUAT);
}

static int make_matrix(lua_State *lua, Floats from, void (*make)(mat4, vec3)) {
    Floats result;
    make(result.matrix, from.all);
    return give(lua, &result, MAT4);
}

static Floats spread(lua_State *lua, const char *name) {
    Floats floats;
    arg_spread(ARG(lua, 1, name), floats.all, VEC3);
    return floats;
}

static int translation(lua_State *lua) { return make_matrix(lua, spread(lua, "the offset"), glm_translate_make); }

static int scale(lua_State *lua) {
    return make_matrix(lua, lua_gettop(lua) > 1 ? spread(lua, "the scale") : factors(lua, 1), glm_scale_make);
}

static int rotation(lua_State *lua) {
    Floats quat = operand(lua, 1, QUAT), result;
    glm_quat_normalize(quat.all);
    glm_quat_mat4(quat.all, result.matrix);
    return give(lua, &result, MAT4);
}

static int look_at(lua_State *lua) {
    Floats position = operand(lua, 1, VEC3), target = operand(lua, 2, VEC3), up = {{0, 1, 0}}, view, unused;
    if (!lua_isnoneornil(lua, 3)) up = operand(lua, 3, VEC3);
    Camera camera = {.view = {.fov = 60, .near = 1, .far = 2}};
    glm_vec3_copy(position.all, camera.view.position);
    glm_vec3_copy(target.all, camera.view.target);
    glm_vec3_copy(up.all, camera.view.up);
    bind_check(lua, camera_set(&camera, &camera.view, bind_error(lua)));
    camera_matrices(&camera, 1, view.matrix, unused.matrix);
    return give(lua, &view, MAT4);
}

static int perspective(lua_State *lua) {
    Floats given, result;
    arg_spread(ARG(lua, 1, "perspective(fov, aspect, near, far)"), given.all, 4);
    bind_check_fov(lua, given.all[0]);
    glm_perspective(glm_rad(given.all[0]), given.all[1], given.all[2], given.all[3], result.matrix);
    return give(lua, &result, MAT4);
}

static int orthographic(lua_State *lua) {
    Floats given, result;
    arg_spread(ARG(lua, 1, "orthographic(left, right, bottom, top, near, far)"), given.all, 6);
    glm_ortho(given.all[0], given.all[1], given.all[2], given.all[3], given.all[4], given.all[5], result.matrix);
    return give(lua, &result, MAT4);
}

static void define_type(lua_State *lua, size_t count, const luaL_Reg *methods) {
    static const luaL_Reg events[] = {{"__index", get},
                                      {"__newindex", set},
                                      {"__len", length_operator},
                                      {"__eq", equal},
                                      {"__mul", multiply},
                                      {"__tostring", to_string},
                                      {"__add", add},
                                      {"__sub", subtract},
                                      {"__div", divide},
                                      {"__unm", negate},
                                      {0}};
    lua_newtable(lua);
    set_string(lua, "__name", name_of(count));
    set_string(lua, "__metatable", name_of(count));
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, "methods");
    luaL_setfuncs(lua, events, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &tags[count]);
}

static void define_maker(lua_State *lua, size_t count, lua_CFunction make, const luaL_Reg *functions) {
    lua_newtable(lua);
    luaL_setfuncs(lua, functions, 0);
    lua_newtable(lua);
    set_function(lua, "__call", make);
    lua_setmetatable(lua, -2);
    bind_guard_table(lua, count == QUAT ? "vl.quat" : "vl.mat4");
    lua_setfield(lua, -2, name_of(count));
}

void bind_open_math(lua_State *lua) {
    static const luaL_Reg vec3_methods[] = {{"dot", dot},
                                            {"cross", cross},
                                            {"length", length},
                                            {"normalize", normalize},
                                            {"lerp", lerp},
                                            {"unpack", unpack},
                                            {0}};
    static const luaL_Reg quat_methods[] = {
        {"inverse", inverse}, {"normalize", normalize}, {"slerp", slerp}, {"unpack", unpack}, {0}};
    static const luaL_Reg mat4_methods[] = {{"inverse", inverse}, {"transpose", transpose}, {"unpack", unpack}, {0}};
    static const luaL_Reg quat_makers[] = {{"axis_angle", axis_angle}, {"euler", euler}, {0}};
    static const luaL_Reg mat4_makers[] = {{"translation", translation},
                                           {"rotation", rotation},
                                           {"scale", scale},
                                           {"look_at", look_at},
                                           {"perspective", perspective},
                                           {"orthographic", orthographic},
                                           {0}};
    define_type(lua, VEC3, vec3_methods);
    define_type(lua, QUAT, quat_methods);
    define_type(lua, MAT4, mat4_methods);
    set_function(lua, "vec3", new_vec3);
    define_maker(lua, QUAT, new_quat, quat_makers);
    define_maker(lua, MAT4, new_mat4, mat4_makers);
}
