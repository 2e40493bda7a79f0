#version 330 core
// Shades each face as grey clay from its depth alone, so that it can follow any vertex shader.
#include <vaolab/color.glsl>
#include <vaolab/lighting.glsl>

uniform mat4 view, projection;
uniform vec2 resolution;

out vec4 fragment;

void main() {
    vec2 screen = gl_FragCoord.xy / resolution * 2.0 - 1.0;
    vec3 to_eye = transpose(mat3(view)) * vec3(-screen / vec2(projection[0][0], projection[1][1]), 1.0);
    vec3 point = to_eye / gl_FragCoord.w;
    vec3 face = cross(normalize(dFdx(point)), normalize(dFdy(point)));
    Surface clay = Surface(vec3(0.6), normalize(dot(face, face) > 1e-8 ? face : to_eye), 0.0, 0.55, 1.0);
    fragment = vec4(linear_to_srgb(tone_map(shade(clay, normalize(to_eye), 1.0))), 1.0);
}
