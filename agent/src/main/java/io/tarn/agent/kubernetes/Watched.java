package io.tarn.agent.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A copy of some of the cluster's objects. Whenever its watch expires or fails, it lists them again. Thread-safe. */
final class Watched<T extends HasMetadata> implements AutoCloseable {
    private final SharedIndexInformer<T> informer;

    /** @param trim takes out of an object what need not be kept */
    Watched(SharedIndexInformer<T> informer, Consumer<T> trim, BiConsumer<T, Boolean> listener) {
        this.informer = informer;
        informer.itemStore(new BasicItemStore<T>(Cache::metaNamespaceKeyFunc) {
            @Override
            public T put(String key, T object) {
                object.getMetadata().setManagedFields(List.of());
                object.getMetadata().setAnnotations(Map.of());
                trim.accept(object);
                return super.put(key, object);
            }
        });
        informer.exceptionHandler((started, failure) -> true);
        informer.addEventHandler(new ResourceEventHandler<>() {
            @Override
            public void onAdd(T object) {
                listener.accept(object, false);
            }

            @Override
            public void onUpdate(T before, T object) {
                listener.accept(object, false);
            }

            @Override
            public void onDelete(T object, boolean finalStateUnknown) {
                listener.accept(object, true);
            }
        });
        var unused = informer.start();
    }

    /** Whether it has had its first whole list. */
    boolean isFilled() {
        return informer.hasSynced();
    }

    List<T> all() {
        return informer.getStore().list();
    }

    /** By name, with "namespace/" before it if it has one. */
    Optional<T> find(String key) {
        return Optional.ofNullable(informer.getStore().getByKey(key));
    }

    @Override
    public void close() {
        informer.close();
    }
}
