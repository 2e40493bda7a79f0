// A material's colour and normal at one fragment of mesh.vert's. Each X_UV that is defined names the UVs of a map.
#pragma once

in vec3 v_to_eye, v_normal;
in vec4 v_tangent, v_color;
in vec2 v_uv, v_uv1;
#ifdef MORE_UVS
in vec2 v_more_uvs[MORE_UV_COUNT];
#endif

uniform sampler2D base_color_map, normal_map;
uniform mat3 base_color_transform = mat3(1.0), normal_transform = mat3(1.0);
uniform float alpha_cutoff = 0.5, normal_scale = 1.0;

vec2 map_uv(mat3 transform, vec2 uv) { return (transform * vec3(uv, 1.0)).xy; }

vec3 direction_or(vec3 direction, vec3 fallback) {
    float square = dot(direction, direction);
    return square > 1e-8 ? direction * inversesqrt(square) : fallback;
}

// Linear. Call it after all that takes derivatives, since it may discard.
vec4 material_color() {
    vec4 color = v_color;
#ifdef BASE_COLOR_UV
    color *= texture(base_color_map, map_uv(base_color_transform, BASE_COLOR_UV));
#endif
#ifdef ALPHA_MASK
    if (color.a < alpha_cutoff) discard;
#endif
#if defined(ALPHA_MASK) || defined(ALPHA_OPAQUE)
    color.a = 1.0;
#endif
    return color;
}

// The side of the triangle that the eye sees, whatever its winding. Zero on points, lines and wireframes.
vec3 face_normal() {
    return direction_or(cross(normalize(dFdx(v_to_eye)), normalize(dFdy(v_to_eye))), vec3(0.0));
}

// The mesh's normal, or else the face's, or else the line of sight.
vec3 mesh_normal() { return direction_or(v_normal, direction_or(face_normal(), normalize(v_to_eye))); }

vec3 apply_normal_map(vec3 normal) {
#ifdef NORMAL_UV
    vec2 uv = map_uv(normal_transform, NORMAL_UV);
    vec3 bump = (texture(normal_map, uv).xyz * 2.0 - 1.0) * vec3(normal_scale, normal_scale, 1.0);
#ifdef TANGENTS
    vec3 right = direction_or(v_tangent.xyz - normal * dot(normal, v_tangent.xyz), vec3(0.0));
    vec3 up = cross(normal, right) * sign(v_tangent.w);
#else
    // The directions in which u grows and v shrinks, from how both change across the screen.
    vec3 across = dFdx(-v_to_eye), along = dFdy(-v_to_eye);
    vec2 uv_across = dFdx(uv), uv_along = dFdy(uv);
    float turn = sign(uv_across.x * uv_along.y - uv_along.x * uv_across.y);
    vec3 right = direction_or(normalize(across * uv_along.y - along * uv_across.y) * turn, vec3(0.0));
    vec3 up = direction_or(normalize(across * uv_along.x - along * uv_across.x) * turn, vec3(0.0));
#endif
    return direction_or(mat3(right, up, normal) * bump, normal);
#else
    return normal;
#endif
}
