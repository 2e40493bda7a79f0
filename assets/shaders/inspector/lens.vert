// Follows a scene's vertex shader, whose main has been renamed, and adds what src/scene/lens_data.c has for the vertex.
uniform sampler2D vaolab_data;
uniform vec3 vaolab_settings; // z is 1 if the data is for each instance

out vec3 vaolab_value;

void main() {
    vaolab_scene_main();
    int width = max(textureSize(vaolab_data, 0).x, 1);
    int row = vaolab_settings.z > 0.0 ? gl_InstanceID : gl_VertexID;
    vaolab_value = texelFetch(vaolab_data, ivec2(row % width, row / width), 0).xyz;
}
