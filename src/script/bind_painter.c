/* host.painter, which lua/vaolab/ui draws with. */
#include <math.h>

#include "data/painter.h"
#include "script/bindings.h"

static const HandleType painter_type;

static int arg_pixels(Arg arg) { return (int)lround(fmin(fmax(arg_number(arg), -PAINTER_REACH), PAINTER_REACH)); }

static uint32_t arg_packed_color(Arg arg) { return (uint32_t)arg_size(arg, 0, UINT32_MAX); }

static Area area_arguments(lua_State *lua) {
    int x = arg_pixels(ARG(lua, 2, "x")), y = arg_pixels(ARG(lua, 3, "y"));
    return (Area){x, y, x + arg_pixels(ARG(lua, 4, "width")), y + arg_pixels(ARG(lua, 5, "height"))};
}

static int clear(lua_State *lua) {
    painter_clear(bind_self(lua, &painter_type));
    return 0;
}

static int clip(lua_State *lua) {
    Painter *painter = bind_self(lua, &painter_type);
    painter->clip = lua_gettop(lua) > 1 ? area_arguments(lua) : (Area){0, 0, PAINTER_REACH, PAINTER_REACH};
    return 0;
}

static int box(lua_State *lua) {
    Painter *painter = bind_self(lua, &painter_type);
    int radius = (int)arg_size_or(ARG(lua, 7, "radius"), 0, UINT8_MAX, 0);
    int blur = (int)arg_size_or(ARG(lua, 8, "blur"), 0, UINT8_MAX, 0);
    Area area = area_arguments(lua);
    bind_check(lua, painter_box(painter, area, arg_packed_color(ARG(lua, 6, "color")), radius, blur, bind_error(lua)));
    return 0;
}

static int text(lua_State *lua) {
    Painter *painter = bind_self(lua, &painter_type);
    Arg room = ARG(lua, 6, "room");
    Pen pen = {arg_pixels(ARG(lua, 2, "x")), arg_pixels(ARG(lua, 3, "y")),
               arg_given(room) ? arg_pixels(room) : PAINTER_REACH, arg_packed_color(ARG(lua, 5, "color")),
               arg_boolean_or(ARG(lua, 7, "bold"), false)};
    size_t length;
    const char *chars = arg_bytes(ARG(lua, 4, "text"), &length);
    bind_check(lua, painter_text(painter, &pen, chars, length, bind_error(lua)));
    lua_pushinteger(lua, pen.x);
    return 1;
}

static void push_field(lua_State *lua, void *object, const char *field) {
    const Painter *painter = object;
    if (string_equal(field, "advance")) lua_pushinteger(lua, painter->font->advance);
    else if (string_equal(field, "line_height")) lua_pushinteger(lua, painter->font->line_height);
    else if (string_equal(field, "atlas")) push_object(lua, &texture_type, painter->font->atlas);
    else push_object(lua, &instances_type, painter->quads);
}

static const HandleType painter_type = {
    .name = "sheet",
    .methods = (const luaL_Reg[]){{"clear", clear}, {"clip", clip}, {"box", box}, {"text", text}, {NULL, NULL}},
    .fields = (const char *const[]){"advance", "line_height", "atlas", "quads", NULL},
    .push_field = push_field,
};

int bind_new_painter(lua_State *lua) {
    int size = (int)arg_size(ARG(lua, 1, "size"), FONT_MIN_SIZE, FONT_MAX_SIZE);
    PUSH_NEW(lua, &painter_type, painter_create(size, bind_error(lua)));
    return 1;
}
