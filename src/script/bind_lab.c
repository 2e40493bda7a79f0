/* The layout lab: mesh:errors, mesh:vertex_errors, vl.fit and vl.export. */
#include "data/export.h"
#include "data/fit.h"
#include "data/mesh_optimize.h"
#include "script/bindings.h"
#include "script/watchdog.h"

const Mesh **arg_meshes(Arg arg, size_t *count) {
    lua_State *lua = arg.lua;
    bool single = to_handle(lua, arg.index, &mesh_type) != NULL;
    if (!single && !arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a mesh, a list of meshes or a model");
    lua_pushliteral(lua, "meshes");
    if (!single && lua_rawget(lua, arg.index) == LUA_TTABLE) arg.index = lua_gettop(lua);
    *count = single ? 1 : arg_list(arg);
    const Mesh **meshes = push_scratch(lua, *count, sizeof(const Mesh *));
    for (size_t i = 0; i < *count; i++) {
        meshes[i] = arg_object(single ? arg : arg_item(arg, i), &mesh_type);
        lua_pop(lua, !single);
    }
    return meshes;
}

void push_loss(lua_State *lua, const Attribute *attribute, const Loss *loss, bool one_mesh) {
    lua_newtable(lua);
    set_size(lua, "bytes", attribute->format->size);
    set_number(lua, "max", loss->max);
    set_number(lua, "rms", loss_rms(loss));
    set_string(lua, "unit", unit_names[loss->unit]);
    set_size(lua, "clamped", loss->clamped);
    if (one_mesh && loss->vertex_count) set_size(lua, "worst_vertex", loss->worst_vertex);
}

static int errors(lua_State *lua) {
    const Mesh *mesh = bind_self(lua, &mesh_type);
    Traffic traffic;
    bind_check(lua, mesh_traffic(mesh, &traffic, bind_error(lua)));
    size_t stride = layout_vertex_size(mesh->layout);
    lua_newtable(lua);
    set_size(lua, "stride", stride);
    set_size(lua, "padding", layout_padding(mesh->layout));
    if (traffic.triangles) {
        set_number(lua, "acmr", (double)traffic.transformed / (double)traffic.triangles);
        set_number(lua, "atvr", (double)traffic.transformed / (double)traffic.used);
    }
    if (traffic.fetched) set_number(lua, "overfetch", (double)traffic.fetched / (double)(traffic.used * stride));
    lua_newtable(lua);
    LAYOUT_EACH (each, mesh->layout) {
        Loss loss = mesh_loss(mesh, each, NULL);
        push_loss(lua, each, &loss, true);
        lua_setfield(lua, -2, each->name);
    }
    lua_setfield(lua, -2, "attributes");
    return 1;
}

static int vertex_errors(lua_State *lua) {
    const Mesh *mesh = bind_self(lua, &mesh_type);
    const Attribute *attribute = layout_require(mesh->layout, arg_string(ARG(lua, 2, "the name")), bind_error(lua));
    bind_check(lua, attribute != NULL);
    float *each = push_scratch(lua, mesh->vertex_count, sizeof *each);
    Loss loss = mesh_loss(mesh, attribute, each);
    lua_pushlstring(lua, (const char *)each, mesh->vertex_count * sizeof *each);
    bind_drop(lua, -2);
    push_loss(lua, attribute, &loss, true);
    return 2;
}

/* The names stay the table's. */
static size_t arg_budgets(Arg arg, Budget budgets[LAYOUT_MAX_ATTRIBUTES]) {
    lua_State *lua = arg.lua;
    if (!arg_given(arg)) return 0;
    if (!arg_is(arg, LUA_TTABLE)) arg_refuse(arg, "a table such as { normal = 0.5 }");
    size_t count = 0;
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, arg.index); lua_settop(lua, key)) {
        if (count == LAYOUT_MAX_ATTRIBUTES)
            RAISE(lua, "limit", "there are more budgets than the %d attributes of a layout.", LAYOUT_MAX_ATTRIBUTES);
        Budget *budget = &budgets[count++];
        *budget = (Budget){.name = arg_string(ARG(lua, key, "each key of the budgets"))};
        budget->drop = !lua_toboolean(lua, key + 1);
        if (!budget->drop) budget->max = arg_number(ARG(lua, key + 1, budget->name));
    }
    return count;
}

static Layout *search(const FitRequest *request, Fit *found, Error *error) {
    /* A large mesh is slow through no fault of the script's. */
    watchdog_pause();
    fit_search(request, found, error);
    watchdog_resume();
    return found->layout;
}

static int fit(lua_State *lua) {
    static const char *const keys[] = {"max_stride", "closest", NULL};
    lua_settop(lua, 3);
    Budget budgets[LAYOUT_MAX_ATTRIBUTES];
    FitRequest request = {.budgets = budgets};
    request.meshes = arg_meshes(ARG(lua, 1, "what to fit"), &request.mesh_count);
    request.budget_count = arg_budgets(ARG(lua, 2, "the budgets"), budgets);
    Description options = arg_description(ARG(lua, 3, "vl.fit"), keys, 0);
    request.max_stride = arg_size_or(description_field(&options, "max_stride"), 1, LAYOUT_MAX_STRIDE, 0);
    bool closest = arg_boolean_or(description_field(&options, "closest"), false);

    Fit found;
    lua_newtable(lua);
    const Layout *layout = PUSH_NEW(lua, &layout_type, search(&request, &found, bind_error(lua)));
    lua_setfield(lua, -2, "layout");
    if (!found.met) {
        fit_explain(&request, &found, bind_error(lua));
        bind_check(lua, closest);
        set_string(lua, "problem", bind_error(lua)->message);
    }
    set_boolean(lua, "met", found.met);
    set_size(lua, "stride", layout->strides[0]);
    lua_newtable(lua);
    for (size_t i = 0; i < layout->attribute_count; i++) {
        push_loss(lua, &layout->attributes[i], &found.losses[i], request.mesh_count == 1);
        set_number(lua, "budget", found.budgets[i]);
        lua_setfield(lua, -2, layout->attributes[i].name);
    }
    lua_setfield(lua, -2, "errors");
    return 1;
}

static int export_meshes(lua_State *lua) {
    static const char *const keys[] = {"layout", "prefix", "force", NULL};
    lua_settop(lua, 3);
    char folder[PATH_SIZE], path[PATH_SIZE];
    ExportRequest request = {.folder = folder};
    request.meshes = arg_meshes(ARG(lua, 1, "what to export"), &request.mesh_count);
    arg_path(ARG(lua, 2, "the folder"), folder);
    Description options = arg_description(ARG(lua, 3, "vl.export"), keys, 0);
    Arg layout = description_field(&options, "layout"), prefix = description_field(&options, "prefix");
    request.layout = arg_given(layout) ? arg_layout(layout) : NULL;
    request.prefix = arg_given(prefix) ? arg_string(prefix) : NULL;
    request.force = arg_boolean_or(description_field(&options, "force"), false);
    watchdog_pause();
    bool written = export_write(&request, bind_error(lua));
    watchdog_resume();
    bind_check(lua, written);
    lua_createtable(lua, EXPORT_FILE_COUNT, 0);
    for (size_t i = 0; i < EXPORT_FILE_COUNT; i++) {
        bind_check(lua, export_path(path, folder, i, bind_error(lua)));
        /* A script that reads its own export back must not set off its next run. */
        file_set_remove(bind_reads(lua), path);
        lua_pushstring(lua, path);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void bind_open_lab(lua_State *lua) {
    bind_add_methods(lua, &mesh_type, (luaL_Reg[]){{"errors", errors}, {"vertex_errors", vertex_errors}, {0}});
    set_function(lua, "fit", fit);
    set_function(lua, "export", export_meshes);
}
