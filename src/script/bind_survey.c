/* The part of vaolab.live that concerns the scene's VAOs: their list, their wiring, picking and the views. */
#include "script/bindings.h"
#include "script/inspection.h"

static Survey *survey_of(lua_State *lua) { return &script_of(lua)->inspection->survey; }

static const SurveyRow *arg_row(Arg arg) {
    const Survey *survey = survey_of(arg.lua);
    return &survey->rows.items[arg_size(arg, 1, survey->rows.count) - 1];
}

static int take_survey(lua_State *lua) {
    const Script *subject = inspection_subject(script_of(lua)->inspection);
    Survey *survey = survey_of(lua);
    bind_check(lua, !subject || survey_take(survey, subject->world, bind_error(lua)));
    push_size(lua, survey->rows.count);
    push_size(lua, survey->pass_count);
    return 2;
}

static lua_Integer pair_of(const Batch *batch) {
    uint64_t serials[] = {batch->group->look.mesh->object.serial, batch->program->object.serial, batch->pass};
    return (lua_Integer)(hash_bytes(0, serials, sizeof serials) >> 1);
}

static int get_vao(lua_State *lua) {
    const SurveyRow *row = arg_row(ARG(lua, 1, "the VAO"));
    const Batch *batch = row->batch;
    const Mesh *mesh = batch->wiring.mesh;
    lua_createtable(lua, 0, 12);
    set_size(lua, "serial", batch->vao->object.serial);
    set_size(lua, "pair", (size_t)pair_of(batch));
    set_size(lua, "gl_name", batch->vao->name.id);
    set_number(lua, "built_at", batch->vao->built_at);
    set_string(lua, "mesh", mesh->name);
    set_size(lua, "mesh_serial", mesh->object.serial);
    set_size(lua, "mesh_revision", mesh->revision);
    set_string(lua, "program", batch->program->name);
    set_size(lua, "pass", row->pass + 1);
    set_size(lua, "vertices", mesh->vertex_count);
    set_size(lua, "stride", layout_vertex_size(mesh->layout));
    set_size(lua, "nodes", row->nodes);
    return 1;
}

static int glance(lua_State *lua) {
    const SurveyRow *row = arg_row(ARG(lua, 1, "the VAO"));
    push_size(lua, row->batch->vao->object.serial);
    push_size(lua, row->batch->wiring.mesh->vertex_count);
    push_size(lua, row->nodes);
    return 3;
}

static void push_input_row(lua_State *lua, const Batch *batch, const Feed *feed) {
    const Variable *input = feed->input;
    const Format *format =
        feed->attribute ? feed->attribute->format : format_of_base(input->type.base, input->type.rows);
    const SlotState *slot = batch->vao->slots;
    while (slot->location != input->location) slot++;
    lua_createtable(lua, 0, 12);
    set_string(lua, "name", input->name);
    set_string(lua, "attribute",
               feed->attribute ? feed->attribute->name : program_our_name(batch->program, input->name));
    set_string(lua, "source", !feed->attribute ? "nodes" : feed->per_instance ? "instances" : "mesh");
    set_string(lua, "type", input->type.name);
    set_string(lua, "format", format->name);
    set_size(lua, "location", (size_t)slot->location);
    set_size(lua, "slots", input->type.columns * input->length);
    set_size(lua, "offset", (size_t)slot->offset);
    set_size(lua, "stride", (size_t)slot->stride);
    set_size(lua, "divisor", (size_t)slot->divisor);
    set_size(lua, "buffer", (size_t)slot->buffer);
    /* The build made sure that GL's type is the format's. */
    const char *type = format_storage(format)->gl_name + sizeof "GL_" - 1;
    const char *flag = slot->integer ? ", integer" : slot->normalized ? ", norm" : "";
    if (format->bgra) lua_pushfstring(lua, "BGRA %s%s", type, flag);
    else lua_pushfstring(lua, "%d %s%s", (int)slot->size, type, flag);
    lua_setfield(lua, -2, "pointer");
}

static int get_wiring(lua_State *lua) {
    const Batch *batch = arg_row(ARG(lua, 1, "the VAO"))->batch;
    lua_newtable(lua);
    lua_newtable(lua);
    ARRAY_EACH (feed, &batch->wiring.feeds) {
        push_input_row(lua, batch, feed);
        lua_rawseti(lua, -2, feed - batch->wiring.feeds.items + 1);
    }
    lua_setfield(lua, -2, "inputs");
    set_size(lua, "element_buffer", (size_t)batch->vao->element_buffer);
    if (batch->program->moves) push_json(lua, batch->program->moves);
    else lua_newtable(lua);
    lua_setfield(lua, -2, "moves");
    return 1;
}

static int get_mesh(lua_State *lua) {
    push_object(lua, &mesh_type, arg_row(ARG(lua, 1, "the VAO"))->batch->wiring.mesh);
    return 1;
}

static int get_instances(lua_State *lua) {
    push_object(lua, &instances_type, arg_row(ARG(lua, 1, "the VAO"))->batch->group->look.instances);
    return 1;
}

static int find(lua_State *lua) {
    const Survey *survey = survey_of(lua);
    long hint = (long)arg_size(ARG(lua, 2, "the index"), 1, INT32_MAX) - 1, best = -1;
    lua_getfield(lua, 1, "pair"), lua_getfield(lua, 1, "mesh"), lua_getfield(lua, 1, "program");
    lua_Integer pair = lua_tointeger(lua, 3);
    const char *mesh = arg_string(ARG(lua, 4, "mesh")), *program = arg_string(ARG(lua, 5, "program"));
    int best_likeness = 1;
    for (long count = (long)survey->rows.count, step = 0; step < count && best_likeness < 3; step++) {
        long i = (hint + step) % count;
        const Batch *batch = survey->rows.items[i].batch;
        bool same_mesh = string_equal(batch->wiring.mesh->name, mesh);
        int likeness =
            pair_of(batch) == pair ? 3 : same_mesh + (same_mesh && string_equal(batch->program->name, program));
        if (likeness > best_likeness || (likeness == best_likeness && best < 0)) best = i, best_likeness = likeness;
    }
    lua_pushinteger(lua, best + 1);
    return best >= 0;
}

/* The list is at 1 and its entries by name at 2. Attributes after the first `own_count` were generated. */
static void list_attributes(lua_State *lua, const Layout *layout, size_t own_count) {
    for (size_t i = 0; i < layout->attribute_count; i++, lua_pop(lua, 1)) {
        const Attribute *attribute = &layout->attributes[i];
        if (lua_getfield(lua, 2, attribute->name) == LUA_TNIL) {
            lua_pop(lua, 1);
            lua_newtable(lua);
            set_string(lua, "name", attribute->name);
            set_string(lua, "format", attribute->format->name);
            set_string(lua, "encoding", encoding_names[attribute->encoding]);
            set_boolean(lua, "generated", true);
            lua_pushvalue(lua, -1), lua_setfield(lua, 2, attribute->name);
            lua_pushvalue(lua, -1), lua_rawseti(lua, 1, (lua_Integer)lua_rawlen(lua, 1) + 1);
        }
        if (i < own_count) set_boolean(lua, "generated", false);
    }
}

static int get_attributes(lua_State *lua) {
    const Inspection *inspection = script_of(lua)->inspection;
    const Pass *pass = survey_of(lua)->rows.count ? survey_main_pass(inspection_subject(inspection)->world) : NULL;
    const Layout *last = NULL;
    lua_settop(lua, 0);
    lua_newtable(lua), lua_newtable(lua);
    ARRAY_EACH (row, &survey_of(lua)->rows) {
        if (!pass || row->batch->pass != pass->object.serial) continue;
        const Look *look = &row->batch->group->look;
        const Layout *layout = row->batch->wiring.mesh->layout;
        if (layout != last) list_attributes(lua, last = layout, look->mesh->layout->attribute_count);
        if (look->instances) list_attributes(lua, look->instances->layout, SIZE_MAX);
    }
    lua_pop(lua, 1);
    return 1;
}

/* Its draw list is safe to follow only while the scene is as it was drawn. */
static const Pass *drawn_pass(lua_State *lua) {
    const Inspection *inspection = script_of(lua)->inspection;
    if (!inspection->drawn) RAISE(lua, "script-error", "the scene has changed since it was drawn.");
    return survey_main_pass(inspection_subject(inspection)->world);
}

static int pick(lua_State *lua) {
    Target *scratch = script_of(lua)->inspection->scratch;
    double x = arg_number(ARG(lua, 1, "x")), y = arg_number(ARG(lua, 2, "y"));
    const Pass *pass = drawn_pass(lua);
    bool inside = x >= 0 && y >= 0 && x < (double)scratch->width && y < (double)scratch->height;
    NodeId id = inside ? survey_pick(pass, scratch, (size_t)x, (size_t)y) : 0;
    if (!id) return 0;
    const Node *node = &pass->scene->nodes.items[id];
    const Vao *vao = pass_find_batch(pass, node->group)->vao;
    ARRAY_EACH (row, &survey_of(lua)->rows) {
        if (row->batch->vao != vao) continue;
        lua_pushinteger(lua, row - survey_of(lua)->rows.items + 1);
        push_size(lua, id);
        lua_pushstring(lua, node->extra && node->extra->name[0] ? node->extra->name : NULL);
        return 3;
    }
    return 0;
}

static int draw(lua_State *lua) {
    static const char *const keys[] = {"style", "attribute", "paint", "vao", "node", NULL};
    const Host *host = script_of(lua)->host;
    Target *target = arg_object(ARG(lua, 1, "the target"), &target_type);
    Description description = arg_description(ARG(lua, 2, "the request"), keys, 0);
    Arg attribute = description_field(&description, "attribute"), vao = description_field(&description, "vao");
    LensRequest request = {
        .style = (LensStyle)arg_choice(description_field(&description, "style"), lens_style_names),
        .attribute = arg_given(attribute) ? arg_string(attribute) : NULL,
        .only_vao = arg_given(vao) ? arg_row(vao)->batch->vao : NULL,
        .only_node = (NodeId)arg_size_or(description_field(&description, "node"), 1, SCENE_MAX_NODES, 0),
    };
    arg_floats(description_field(&description, "paint"), request.paint, 4, 4);
    const Pass *pass = drawn_pass(lua);
    LensResult result;
    bind_check(lua, target_prepare(target, host->width, host->height, bind_error(lua)) &&
                        lens_draw(&script_of(lua)->inspection->lens, pass, &request, target, &result, bind_error(lua)));
    push_size(lua, result.meshes);
    lua_pushnumber(lua, result.peak);
    lua_pushstring(lua, result.unit);
    return 3;
}

const luaL_Reg survey_functions[] = {
    {"survey", take_survey},
    {"vao", get_vao},
    {"glance", glance},
    {"wiring", get_wiring},
    {"mesh", get_mesh},
    {"instances", get_instances},
    {"find", find},
    {"attributes", get_attributes},
    {"pick", pick},
    {"draw", draw},
    {0},
};
