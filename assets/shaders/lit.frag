#version 330 core
#include <vaolab/color.glsl>
#include <vaolab/lighting.glsl>
#include <vaolab/material.glsl>

uniform float metallic = 0.0, roughness = 0.55, occlusion_strength = 1.0;
uniform vec3 emissive = vec3(0.0);
uniform sampler2D metallic_roughness_map, occlusion_map, emissive_map;
uniform mat3 metallic_roughness_transform = mat3(1.0), occlusion_transform = mat3(1.0), emissive_transform = mat3(1.0);

out vec4 fragment;

void main() {
    vec3 normal = mesh_normal(), to_eye = normalize(v_to_eye), glow = emissive;
    // Both sides of a surface are lit.
#ifdef TRIANGLES
    float side = dot(normal, face_normal()) < 0.0 ? -1.0 : 1.0;
#else
    float side = dot(normal, to_eye) < 0.0 ? -1.0 : 1.0;
#endif
    Surface surface = Surface(vec3(1.0), apply_normal_map(normal) * side, metallic, roughness, 1.0);
#ifdef METALLIC_ROUGHNESS_UV
    vec4 finish = texture(metallic_roughness_map, map_uv(metallic_roughness_transform, METALLIC_ROUGHNESS_UV));
    surface.metallic *= finish.b;
    surface.roughness *= finish.g;
#endif
#ifdef OCCLUSION_UV
    float open = texture(occlusion_map, map_uv(occlusion_transform, OCCLUSION_UV)).r;
    surface.occlusion = mix(1.0, open, occlusion_strength);
#endif
#ifdef EMISSIVE_UV
    glow *= texture(emissive_map, map_uv(emissive_transform, EMISSIVE_UV)).rgb;
#endif
    vec4 color = material_color();
    surface.color = color.rgb;
#if !defined(TRIANGLES) && !defined(NORMALS)
    // Bare points and lines have no surface to light.
    fragment = vec4(linear_to_srgb(color.rgb + glow), color.a);
#else
    fragment = vec4(linear_to_srgb(tone_map(shade(surface, to_eye, 1.0) + glow)), color.a);
#endif
}
