#version 330 core
#include "studio.glsl"

in vec3 world_position, world_normal, paint;

uniform vec3 camera_position;

out vec4 pixel;

void main() { pixel = to_screen(studio_light(paint, world_normal, camera_position - world_position)); }
