package stage;

import com.jme3.asset.AssetManager;
import com.jme3.renderer.queue.GeometryList;
import com.jme3.scene.Geometry;
import com.jme3.shadow.SpotLightShadowRenderer;
import java.util.ArrayList;
import java.util.List;

/** The spotlight shines through its own gel, which still shadows the other lights. */
public class GelShadowRenderer extends SpotLightShadowRenderer {

    public GelShadowRenderer(AssetManager assetManager, int size) {
        super(assetManager, size);
    }

    @Override
    protected GeometryList getOccludersToRender(int index, GeometryList occluders) {
        List<Geometry> kept = new ArrayList<>();
        for (Geometry geometry : super.getOccludersToRender(index, occluders)) {
            if (!geometry.getName().equals("Gel")) {
                kept.add(geometry);
            }
        }
        occluders.clear();
        kept.forEach(occluders::add);
        return occluders;
    }
}
