#version 330 core
in vec3 v_normal;
in vec2 v_uv;

uniform vec3 tint;

out vec4 color;

void main() {
    vec3 normal = normalize(v_normal), light = normalize(vec3(-0.4, 0.7, 0.6));
    vec2 cell = floor(v_uv * 7.999);
    float check = 0.85 + 0.15 * mod(cell.x + cell.y, 2.0);
    float shine = pow(max(reflect(-light, normal).z, 0.0), 40.0);
    color = vec4(tint * check * (0.55 + 0.45 * dot(normal, light)) + 0.3 * shine, 1.0);
}
