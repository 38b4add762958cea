package stage;

import com.jme3.app.SimpleApplication;
import com.jme3.light.AmbientLight;
import com.jme3.light.DirectionalLight;
import com.jme3.light.PointLight;
import com.jme3.light.SpotLight;
import com.jme3.material.Material;
import com.jme3.material.TechniqueDef.LightMode;
import com.jme3.math.ColorRGBA;
import com.jme3.math.FastMath;
import com.jme3.math.Vector3f;
import com.jme3.renderer.queue.RenderQueue.ShadowMode;
import com.jme3.scene.Geometry;
import com.jme3.scene.Mesh;
import com.jme3.scene.shape.Box;
import com.jme3.scene.shape.Sphere;
import com.jme3.shadow.DirectionalLightShadowRenderer;
import com.jme3.shadow.EdgeFilteringMode;
import com.jme3.shadow.PointLightShadowRenderer;
import com.jme3.system.AppSettings;

/** A few shapes under a sun, a spotlight and a lamp. */
public class Stage extends SimpleApplication {

    private static final int MAP_SIZE = 1024;

    public static void main(String[] args) {
        AppSettings settings = new AppSettings(true);
        settings.setResolution(640, 360);
        settings.setGammaCorrection(true);
        Stage stage = new Stage();
        stage.setSettings(settings);
        stage.setShowSettings(false);
        stage.start();
    }

    @Override
    public void simpleInitApp() {
        renderManager.setPreferredLightMode(LightMode.SinglePass);
        renderManager.setSinglePassLightBatchSize(3);
        viewPort.setBackgroundColor(new ColorRGBA(0.02f, 0.03f, 0.06f, 1f));
        addLights();
        buildScene();
    }

    private void addLights() {
        AmbientLight ambient = new AmbientLight(ColorRGBA.White.mult(0.1f));
        rootNode.addLight(ambient);

        DirectionalLight sun = new DirectionalLight();
        sun.setDirection(new Vector3f(-0.6f, -0.7f, 0.4f));
        sun.setColor(new ColorRGBA(0.5f, 0.46f, 0.4f, 1f));
        rootNode.addLight(sun);
        DirectionalLightShadowRenderer sunShadow = new DirectionalLightShadowRenderer(assetManager, MAP_SIZE, 3);
        sunShadow.setLight(sun);
        sunShadow.setShadowIntensity(0.5f);
        sunShadow.setShadowZExtend(30f);
        sunShadow.setEdgeFilteringMode(EdgeFilteringMode.PCF4);
        viewPort.addProcessor(sunShadow);

        SpotLight spot = new SpotLight(new Vector3f(-5f, 6f, 3f), new Vector3f(4f, -6f, -3f), 30f);
        spot.setSpotInnerAngle(20f * FastMath.DEG_TO_RAD);
        spot.setSpotOuterAngle(28f * FastMath.DEG_TO_RAD);
        spot.setColor(new ColorRGBA(0.4f, 1.2f, 2.8f, 1f));
        rootNode.addLight(spot);
        GelShadowRenderer spotShadow = new GelShadowRenderer(assetManager, MAP_SIZE);
        spotShadow.setLight(spot);
        spotShadow.setShadowIntensity(0.4f);
        viewPort.addProcessor(spotShadow);

        PointLight lamp = new PointLight(new Vector3f(2f, 3f, 2.5f), new ColorRGBA(1.2f, 0.5f, 0.15f, 1f), 14f);
        rootNode.addLight(lamp);
        PointLightShadowRenderer lampShadow = new PointLightShadowRenderer(assetManager, MAP_SIZE / 2);
        lampShadow.setLight(lamp);
        lampShadow.setShadowIntensity(0.3f);
        viewPort.addProcessor(lampShadow);
    }

    private void buildScene() {
        Material plaster = assetManager.loadMaterial("Materials/Plaster.j3m");
        Material toon = assetManager.loadMaterial("Materials/Toon.j3m");
        add("Floor", new Box(9f, 0.1f, 9f), plaster, new Vector3f(0f, -0.1f, 0f));
        add("Ball", new Sphere(49, 48, 1f), toon, new Vector3f(-0.8f, 1f, 0f));
        add("Pillar", new Box(0.4f, 1.2f, 0.4f), plaster, new Vector3f(2.6f, 1.2f, -0.5f));
        add("Crate", new Box(0.4f, 0.4f, 0.4f), toon, new Vector3f(0.9f, 0.4f, 2.2f));
        add("Gel", new Box(0.5f, 0.02f, 0.5f), plaster, new Vector3f(-2.6f, 3f, 0.6f));
        cam.setLocation(new Vector3f(0f, 6.5f, 7.5f));
        cam.lookAt(new Vector3f(0f, 0.5f, 0f), Vector3f.UNIT_Y);
    }

    private void add(String name, Mesh mesh, Material material, Vector3f position) {
        Geometry geometry = new Geometry(name, mesh);
        geometry.setMaterial(material);
        geometry.setLocalTranslation(position);
        geometry.setShadowMode(ShadowMode.CastAndReceive);
        rootNode.attachChild(geometry);
    }
}
