/* vl.image: pixels on the CPU. */
#include <string.h>

#include "base/asset_cache.h"
#include "script/bindings.h"

static void *load(const void *path, FileSet *files, Error *error) { return image_load(path, files, error); }

Image *arg_image(Arg arg) {
    lua_State *lua = arg.lua;
    if (!arg_is(arg, LUA_TSTRING)) {
        Image *image = arg_object(arg, &image_type);
        lua_pushvalue(lua, arg.index);
        return image;
    }
    char path[PATH_SIZE];
    arg_path(arg, path);
    uint64_t key = hash_string(hash_string(0, "image"), path);
    return PUSH_NEW(lua, &image_type, asset_obtain(key, load, path, bind_reads(lua), bind_error(lua)));
}

Image *description_image(const Description *description) {
    lua_State *lua = description->lua;
    size_t width = arg_size(description_field(description, "width"), 1, IMAGE_MAX_SIDE);
    size_t height = arg_size(description_field(description, "height"), 1, IMAGE_MAX_SIDE);
    size_t channels = arg_size_or(description_field(description, "channels"), 1, 4, 4), size;
    bool floats = arg_boolean_or(description_field(description, "floats"), false);
    const char *bytes = arg_bytes(description_field(description, "bytes"), &size);
    size_t needed = width * height * channels * (floats ? sizeof(float) : 1);
    if (size != needed)
        RAISE(
            lua, "bytes-length",
            "%zux%zu pixels of %zu %s%s take %zu bytes, but there are %zu. Check channels, and leave out row padding.",
            width, height, channels, floats ? "float" : "byte", plural(channels), needed, size);
    Image *image = PUSH_NEW(lua, &image_type, image_create(width, height, channels, floats, bind_error(lua)));
    memcpy(image->pixels, bytes, size);
    return image;
}

static int new_image(lua_State *lua) {
    static const char *const keys[] = {"width", "height", "channels", "floats", "bytes", NULL};
    Arg source = ARG(lua, 1, "vl.image");
    if (arg_is(source, LUA_TSTRING)) return arg_image(source), 1;
    Description description = arg_description(source, keys, 0);
    description_image(&description);
    return 1;
}

static int pixel(lua_State *lua) {
    const Image *image = bind_self(lua, &image_type);
    size_t x = arg_size(ARG(lua, 2, "x"), 0, image->width - 1), y = arg_size(ARG(lua, 3, "y"), 0, image->height - 1);
    for (size_t i = 0; i < image->channels; i++) {
        if (image->floats) lua_pushnumber(lua, image_sample(image, x, y, i));
        else lua_pushinteger(lua, image->pixels[(y * image->width + x) * image->channels + i]);
    }
    return (int)image->channels;
}

static int bytes(lua_State *lua) {
    const Image *image = bind_self(lua, &image_type);
    lua_pushlstring(lua, (const char *)image->pixels, image_byte_size(image));
    return 1;
}

void bind_save_image(lua_State *lua, const Image *image, const char *path) {
    if (image->floats) RAISE(lua, "image-mismatch", "a PNG cannot hold floats. Draw it into an rgba8 target first.");
    /* What the script writes must not set off its next run. */
    file_set_remove(bind_reads(lua), path);
    bind_check(lua, image_save_png(image, path, bind_error(lua)));
}

static int save(lua_State *lua) {
    char path[PATH_SIZE];
    const Image *image = bind_self(lua, &image_type);
    arg_path(ARG(lua, 2, "the path"), path);
    bind_save_image(lua, image, path);
    return 0;
}

static int compare(lua_State *lua) {
    const Image *image = bind_self(lua, &image_type), *other = arg_object(ARG(lua, 2, "the other"), &image_type);
    int tolerance = (int)arg_size_or(ARG(lua, 3, "the tolerance"), 0, 255, 0);
    ImageDifference difference;
    bind_check(lua, image_compare(image, other, tolerance, &difference, bind_error(lua)));
    lua_newtable(lua);
    set_size(lua, "pixels", difference.pixels);
    set_size(lua, "worst", (size_t)difference.worst);
    set_number(lua, "psnr", difference.psnr);
    return 1;
}

static void push_field(lua_State *lua, void *object, const char *field) {
    const Image *image = object;
    push_size(lua, string_equal(field, "width")    ? image->width
                   : string_equal(field, "height") ? image->height
                                                   : image->channels);
}

const HandleType image_type = {
    .name = "image",
    .methods = (const luaL_Reg[]){{"pixel", pixel}, {"bytes", bytes}, {"save", save}, {"compare", compare}, {0}},
    .fields = (const char *const[]){"width", "height", "channels", NULL},
    .push_field = push_field,
};

void bind_open_image(lua_State *lua) { set_function(lua, "image", new_image); }
