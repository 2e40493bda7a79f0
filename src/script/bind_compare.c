/* What lua/vaolab/lab needs of the core to draw a script's own scene in another layout. It goes into vaolab.host. */
#include "script/bindings.h"

static int run_script(lua_State *lua) {
    char path[PATH_SIZE];
    arg_path(ARG(lua, 1, "the path"), path);
    bind_load_file(lua, path, true);
    lua_call(lua, 0, 0);
    return 0;
}

static int errors_over(lua_State *lua) {
    size_t count;
    const Layout *layout = arg_object(ARG(lua, 2, "the layout"), &layout_type);
    const Mesh **meshes = arg_meshes(ARG(lua, 1, "the meshes"), &count);
    lua_newtable(lua);
    LAYOUT_EACH (each, layout) {
        Loss total = {0};
        for (size_t i = 0; i < count; i++) {
            const Attribute *own = layout_find(meshes[i]->layout, each->name);
            if (!own) continue;
            Loss loss = mesh_loss(meshes[i], own, NULL);
            loss_add(&total, &loss);
        }
        push_loss(lua, each, &total, count == 1);
        lua_setfield(lua, -2, each->name);
    }
    return 1;
}

static int decoded(lua_State *lua) {
    Mesh *packed = PUSH_NEW(lua, &mesh_type, mesh_clone(bind_self(lua, &mesh_type), bind_error(lua)));
    object_assign(&packed->source, NULL);
    LayoutDescription description = {0};
    LAYOUT_EACH (each, packed->layout) {
        const Format *format = each->encoding ? format_float32(attribute_values(each)) : each->format;
        bind_check(lua, layout_description_add(&description, each->name, format, bind_error(lua)) != NULL);
    }
    Layout *plain = PUSH_NEW(lua, &layout_type, layout_create(&description, bind_error(lua)));
    PUSH_NEW(lua, &mesh_type, mesh_repack(packed, plain, bind_error(lua)));
    return 1;
}

static int program_of(lua_State *lua) {
    NodeId id;
    const Group *group = arg_node(ARG(lua, 1, "the node"), &id)->nodes.items[id].group;
    push_object(lua, &program_type, group ? group->look.program : NULL);
    return 1;
}

/* The program's layout, with the mesh's formats where it takes other GLSL to read them. NULL if it needs no change. */
static Layout *push_adapted(lua_State *lua, const Layout *of_program, const Layout *of_mesh) {
    LayoutDescription description = {0};
    bool changed = false;
    LAYOUT_EACH (each, of_program) {
        const Attribute *given = layout_find(of_mesh, each->name);
        bool differs = given && (given->encoding || each->encoding ||
                                 format_base_type(given->format) != format_base_type(each->format));
        const Attribute *taken = differs ? given : each;
        Attribute *attribute = layout_description_add(&description, taken->name, taken->format, bind_error(lua));
        bind_check(lua, attribute != NULL);
        attribute->encoding = taken->encoding;
        changed |= differs;
    }
    return changed ? PUSH_NEW(lua, &layout_type, layout_create(&description, bind_error(lua))) : NULL;
}

static int program_for(lua_State *lua) {
    const Program *program = bind_self(lua, &program_type);
    const Layout *of_mesh = arg_object(ARG(lua, 2, "the layout"), &layout_type);
    Layout *adapted = program->layout ? push_adapted(lua, program->layout, of_mesh) : NULL;
    if (!adapted) lua_settop(lua, 1);
    else
        PUSH_NEW(lua, &program_type,
                 program_with_layout(program, adapted, &script_of(lua)->world->programs, bind_error(lua)));
    return 1;
}

const luaL_Reg compare_functions[] = {{"run_script", run_script}, {"errors_over", errors_over}, {"decoded", decoded},
                                      {"program_of", program_of}, {"program_for", program_for}, {0}};
