// A sun over the materials beside this file, and those of ../assets.
class Game extends SimpleApplication {
    public void simpleInitApp() {
        settings.setResolution(640, 360);
        rootNode.addLight(new AmbientLight(ColorRGBA.DarkGray));
        DirectionalLight sun = new DirectionalLight(new Vector3f(-1, -1.5f, -0.4f), ColorRGBA.LightGray);
        rootNode.addLight(sun);
        var shadow = new DirectionalLightShadowRenderer(assetManager, 2048, 2);
        shadow.setLight(sun);
        shadow.setShadowIntensity(1);
        viewPort.addProcessor(shadow);

        Material made = new Material(assetManager, "MatDefs/Awkward.j3md");
        made.setColor("Tint", ColorRGBA.Cyan);
        made.setInt("Rounds", 1);
        made.setTexture("Pattern", assetManager.loadTexture("Textures/lattice.png"));
    }
}
