/* vl.model: loads a file and spells it out as tables, for lua/vaolab/model.lua to give methods. */
#include "base/asset_cache.h"
#include "data/mesh_reuse.h"
#include "import/import.h"
#include "script/bindings.h"
#include "script/watchdog.h"

static const HandleType file_type = {.name = "model file"};

static void *load(const void *path, FileSet *files, Error *error) {
    /* A large file is slow through no fault of the script's. */
    watchdog_pause();
    Model *model = import_model(path, files, error);
    watchdog_resume();
    return model;
}

static void fill_material(lua_State *lua, const Material *material) {
    static const char *const map_keys[MAP_COUNT] = {"base_color_map", "metallic_roughness_map", "normal_map",
                                                    "occlusion_map", "emissive_map"};
    set_string(lua, "name", material->name);
    set_floats(lua, "base_color", material->base_color, 4);
    set_floats(lua, "emissive", material->emissive, 3);
    set_number(lua, "metallic", material->metallic);
    set_number(lua, "roughness", material->roughness);
    set_number(lua, "normal_scale", material->normal_scale);
    set_number(lua, "occlusion_strength", material->occlusion_strength);
    set_number(lua, "alpha_cutoff", material->alpha_cutoff);
    set_string(lua, "alpha_mode", (const char *[]){"opaque", "mask", "blend"}[material->alpha_mode]);
    set_boolean(lua, "double_sided", material->double_sided);
    set_boolean(lua, "unlit", material->unlit);
    for (size_t i = 0; i < MAP_COUNT; i++) {
        const MaterialMap *map = &material->maps[i];
        if (!map->texture) continue;
        lua_newtable(lua);
        push_object(lua, &texture_type, map->texture);
        lua_setfield(lua, -2, "texture");
        lua_pushfstring(lua, map->uv_set ? "uv%d" : "uv", map->uv_set);
        lua_setfield(lua, -2, "uv");
        set_floats(lua, "transform", map->transform, 9);
        lua_setfield(lua, -2, map_keys[i]);
    }
}

/* One for each part. */
static void push_materials(lua_State *lua, const Model *model) {
    lua_newtable(lua);
    int by_number = lua_gettop(lua);
    lua_createtable(lua, (int)model->parts.count, 0);
    for (size_t i = 0; i < model->parts.count; i++) {
        int number = model->parts.items[i].material;
        if (lua_rawgeti(lua, by_number, number) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_newtable(lua);
            set_boolean(lua, "srgb_colors", model->srgb_colors);
            if (number >= 0) fill_material(lua, &model->materials.items[number]);
            lua_pushvalue(lua, -1);
            lua_rawseti(lua, by_number, number);
        }
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_remove(lua, by_number);
}

/* Scripts get clones, which share the bytes until they change them, so the cached model stays as it was read. */
static void push_meshes(lua_State *lua, Model *model) {
    lua_createtable(lua, (int)model->parts.count, 0);
    for (size_t i = 0; i < model->parts.count; i++) {
        Mesh *original = model->parts.items[i].mesh;
        mesh_box(original);
        Mesh *mesh = PUSH_NEW(lua, &mesh_type, mesh_clone(original, bind_error(lua)));
        object_assign(&mesh->model, model);
        mesh_descend(mesh, original->object.serial, 0);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static void push_nodes(lua_State *lua, const Model *model) {
    lua_createtable(lua, (int)model->nodes.count, 0);
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        lua_createtable(lua, 0, 4);
        set_string(lua, "name", node->name);
        if (node->parent >= 0) set_size(lua, "parent", (size_t)node->parent + 1);
        push_math(lua, node->matrix, 16);
        lua_setfield(lua, -2, "matrix");
        lua_createtable(lua, (int)node->part_count, 0);
        for (size_t part = 1; part <= node->part_count; part++)
            push_size(lua, node->first_part + part), lua_rawseti(lua, -2, (lua_Integer)part);
        lua_setfield(lua, -2, "meshes");
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
}

static int new_model(lua_State *lua) {
    char path[PATH_SIZE];
    arg_path(ARG(lua, 1, "the model's path"), path);
    uint64_t key = hash_string(hash_string(0, "model"), path);
    Model *model = PUSH_NEW(lua, &file_type, asset_obtain(key, load, path, bind_reads(lua), bind_error(lua)));
    bind_require(lua, "vaolab.model", "wrap");
    lua_newtable(lua);
    set_string(lua, "file", path);
    set_size(lua, "triangles", model->triangles);
    set_size(lua, "lines", model->lines);
    set_size(lua, "points", model->points);
    push_box(lua, model->box), lua_setfield(lua, -2, "bounds");
    push_meshes(lua, model), lua_setfield(lua, -2, "meshes");
    push_materials(lua, model), lua_setfield(lua, -2, "materials");
    push_nodes(lua, model), lua_setfield(lua, -2, "nodes");
    lua_call(lua, 1, 1);
    bind_drop(lua, -2);
    return 1;
}

void bind_open_model(lua_State *lua) { set_function(lua, "model", new_model); }
