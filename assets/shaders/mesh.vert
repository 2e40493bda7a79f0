#version 330 core
// The vertex stage of the built-in programs. It hands on what the mesh has, and a plain value for what it lacks.
#include <vaolab/color.glsl>
#include <vaolab/inputs.glsl>

in mat4 model;
in vec4 base_color;

uniform mat4 view_projection;
uniform vec3 camera_position;
uniform float point_size = 3.0;

out vec3 v_position; // in world space, as are the directions
out vec3 v_to_eye;
out vec3 v_normal;
out vec4 v_tangent;
out vec2 v_uv, v_uv1;
#ifdef MORE_UVS
out vec2 v_more_uvs[MORE_UV_COUNT]; // for maps that use a third set or later
#endif
out vec4 v_color; // linear: the vertex's times the node's

// A zero stays zero, where normalize would give NaN.
vec3 unit(vec3 direction) { return direction * inversesqrt(max(dot(direction, direction), 1e-30)); }

void main() {
    vec4 world = model * vec4(get_position(), 1.0);
    gl_Position = view_projection * world;
#ifdef POINTS
    gl_PointSize = point_size;
#endif
    v_position = world.xyz;
    v_to_eye = camera_position - world.xyz;

    // Directions come from `model` itself, so that they also follow one that explicit instances give.
    vec3 extent = abs(model[0].xyz) + abs(model[1].xyz) + abs(model[2].xyz);
    mat3 axes = mat3(model) * (1.0 / max(extent.x + extent.y + extent.z, 1e-30));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float mirror = dot(axes[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = vec3(0.0);
    v_tangent = vec4(0.0);
    v_uv = v_uv1 = vec2(0.0);
    v_color = vec4(1.0);
#ifdef HAS_normal
    v_normal = unit(cofactors * get_normal()) * mirror;
#endif
#ifdef HAS_tangent
    v_tangent = vec4(unit(axes * get_tangent().xyz), get_tangent().w * mirror);
#endif
#ifdef HAS_uv
    v_uv = get_uv();
#endif
#ifdef HAS_uv1
    v_uv1 = get_uv1();
#endif
#ifdef MORE_UVS
    v_more_uvs = vec2[](MORE_UVS);
#endif
#ifdef HAS_color
    v_color = get_color();
#endif
#ifdef SRGB_COLORS
    v_color.rgb = srgb_to_linear(v_color.rgb);
#endif
    v_color *= base_color;
}
