/* vl.layout. */
#include "script/bindings.h"

static void read_attribute(Arg arg, LayoutDescription *layout) {
    static const char *const keys[] = {"offset", "stream", "clamp", "encoding", NULL};
    lua_State *lua = arg.lua;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a table such as { \"position\", \"float32x3\" }");
    Description description = arg_description(arg, keys, 2);
    const char *name = arg_string(arg_item(ARG(lua, arg.index, "an attribute's first item, its name,"), 0));
    const char *owner = lua_pushfstring(lua, "attribute \"%s\"", name);
    const Format *format = format_find(
        arg_string(arg_item(ARG(lua, arg.index, "an attribute's second item, its format,"), 1)), bind_error(lua));
    bind_check_for(lua, format != NULL, owner);
    Attribute *attribute = layout_description_add(layout, name, format, bind_error(lua));
    bind_check(lua, attribute != NULL);
    attribute->has_offset = arg_given(description_field(&description, "offset"));
    attribute->offset = arg_size_or(description_field(&description, "offset"), 0, INT32_MAX, 0);
    attribute->stream = arg_size_or(description_field(&description, "stream"), 1, LAYOUT_MAX_STREAMS, 1) - 1;
    attribute->clamp = arg_boolean_or(description_field(&description, "clamp"), false);
    attribute->encoding = (Encoding)arg_choice_or(description_field(&description, "encoding"), encoding_names, 0);
}

static void read_strides(Arg arg, LayoutDescription *layout) {
    if (!arg_is(arg, LUA_TTABLE)) {
        layout->strides[0] = arg_size_or(arg, 1, INT32_MAX, 0);
        return;
    }
    size_t count = arg_list(arg);
    if (count > LAYOUT_MAX_STREAMS)
        RAISE(arg.lua, "limit", "a layout can have at most %d streams.", LAYOUT_MAX_STREAMS);
    for (size_t i = 0; i < count; i++) layout->strides[i] = arg_size(arg_item(arg, i), 1, INT32_MAX);
}

Layout *arg_layout(Arg arg) {
    lua_State *lua = arg.lua;
    if (to_handle(lua, arg.index, &layout_type)) {
        lua_pushvalue(lua, arg.index);
        return arg_object(arg, &layout_type);
    }
    if (arg_is(arg, LUA_TSTRING)) {
        const char *text = arg_string(arg);
        return PUSH_NEW(lua, &layout_type, layout_parse(text, bind_error(lua)));
    }
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a layout, a list of attributes or text such as \"position:vec3\"");
    static const char *const keys[] = {"stride", NULL};
    LayoutDescription layout = {.attribute_count = 0};
    int top = lua_gettop(lua);
    size_t count = lua_rawlen(lua, arg.index);
    Description description = arg_description(arg, keys, count);
    read_strides(description_field(&description, "stride"), &layout);
    for (size_t i = 0; lua_settop(lua, top), i < count; i++)
        read_attribute(arg_item(ARG(lua, arg.index, "an attribute"), i), &layout);
    return PUSH_NEW(lua, &layout_type, layout_create(&layout, bind_error(lua)));
}

static int new_layout(lua_State *lua) {
    arg_layout(ARG(lua, 1, "vl.layout"));
    return 1;
}

static void push_attributes(lua_State *lua, const Layout *layout) {
    lua_createtable(lua, (int)layout->attribute_count, 0);
    for (size_t i = 0; i < layout->attribute_count; i++) {
        const Attribute *attribute = &layout->attributes[i];
        lua_createtable(lua, 0, 8);
        set_string(lua, "name", attribute->name);
        set_string(lua, "format", attribute->format->name);
        set_size(lua, "offset", attribute->offset);
        set_size(lua, "size", attribute->format->size);
        set_size(lua, "stream", attribute->stream + 1);
        set_size(lua, "values", attribute_values(attribute));
        set_boolean(lua, "clamp", attribute->clamp);
        if (attribute->encoding) set_string(lua, "encoding", encoding_names[attribute->encoding]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_field(lua_State *lua, void *object, const char *field) {
    const Layout *layout = object;
    if (string_equal(field, "attributes")) {
        push_attributes(lua, layout);
    } else if (string_equal(field, "text")) {
        layout_print_short(layout, bind_text(lua));
        push_text(lua);
    } else if (string_equal(field, "strides")) {
        lua_newtable(lua);
        for (size_t i = 0; i < layout->stream_count; i++)
            push_size(lua, layout->strides[i]), lua_rawseti(lua, -2, (lua_Integer)i + 1);
    } else {
        push_size(lua, string_equal(field, "stride") ? layout->strides[0]
                       : string_equal(field, "size") ? layout_vertex_size(layout)
                                                     : layout_padding(layout));
    }
}

static void describe(const void *layout, Text *out) { layout_print_map(layout, out); }

const HandleType layout_type = {
    .name = "layout",
    .fields = (const char *const[]){"stride", "strides", "size", "padding", "attributes", "text", NULL},
    .push_field = push_field,
    .describe = describe,
};

void bind_open_layout(lua_State *lua) { set_function(lua, "layout", new_layout); }
